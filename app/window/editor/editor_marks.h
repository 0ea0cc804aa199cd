#pragma once

#include <QPoint>
#include <map>
#include <string>

#include "window/session.h"
#include "window/site_verdict.h"

class QsciScintilla;

namespace bankscope {

/// What the analysis draws over the text: a verdict for each line, the chosen line's tint, and underlined problems.
class EditorMarks {
 public:
  /// `file` is the name under which the analysis lists the editor's file. It is empty for the script.
  EditorMarks(QsciScintilla& editor, const Session& session, std::string file = {});

  void refresh();
  void setScale(double scale);

  void paintBadges(QPainter& painter) const;
  /// Returns the messages of the problems under a point of the viewport, one on each line.
  QString messagesAt(QPoint point) const;

 private:
  int badgeMargin() const;
  void addBadge(const Location& place, const SiteVerdict& verdict);
  void addBadges(const Trace& trace, FileId file);
  void markChoice(const Trace& trace, FileId file);

  QsciScintilla& editor_;
  const Session& session_;
  std::string file_;
  double scale_ = 1;
  /// The key is a line of the analysed text, counted from 0. While an edit is being analysed, some lines may be past
  /// the end of the editor's text.
  std::map<int, SiteVerdict> badges_;
  QColor chosenWash_;
};

}  // namespace bankscope
