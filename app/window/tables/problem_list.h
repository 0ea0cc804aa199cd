#pragma once

#include <QListWidget>
#include <QString>
#include <optional>

#include "analysis/report.h"
#include "window/session.h"

namespace bankscope {

/// The text after "Line 7: ", or in an included file after "tile.cuh, line 7: ". With no file, the text alone.
QString withPlace(const Trace& trace, const Location& location, const QString& text);

/// Its place and its message.
QString problemText(const Trace& trace, const Diagnostic& diagnostic);

/// The one to read first: what kept the script from running, else what lies within `site`, else the gravest.
/// Null if there is none.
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
