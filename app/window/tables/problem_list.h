#pragma once

#include <QListWidget>
#include <QString>
#include <optional>

#include "analysis/report.h"
#include "window/session.h"

namespace bankscope {

/// Puts "Line 7: " before the text, or "tile.cuh, line 7: " for an included file. A location with no file adds nothing.
QString withPlace(const Trace& trace, const Location& location, const QString& text);

/// Returns the diagnostic's message with its place in front.
QString problemText(const Trace& trace, const Diagnostic& diagnostic);

/// Returns the diagnostic that the user should read first: one that kept the script from running, else one within
/// `site`, else the most severe. Returns null if there is none.
const Diagnostic* firstProblem(const Reading& reading, std::optional<SiteId> site = {});

/// The errors, warnings and notes of the present text, the gravest first.
class ProblemList : public QListWidget {
  Q_OBJECT

 public:
  explicit ProblemList(Session& session);

 signals:
  void problemChosen(std::uint32_t position);

 private:
  void refresh();

  Session& session_;
  std::vector<Diagnostic> problems_;
};

}  // namespace bankscope
