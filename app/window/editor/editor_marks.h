#pragma once

#include <QPoint>
#include <map>

#include "window/session.h"
#include "window/site_verdict.h"

namespace bankscope {

class CodeEditor;
struct EditedFile;
struct Problem;

/// What the analysis draws over the text: a verdict for each line, the chosen line's tint, and underlined problems.
class EditorMarks {
 public:
  EditorMarks(CodeEditor& editor, const Session& session);

  void refresh();
  void setScale(double scale);
  /// Frames each use of a constant, and scrolls as many of them into sight as fit. Typing takes the frames away.
  void showUsesOf(std::string_view name);

  /// The verdict beside a line, counted from 1. It is empty if there is none.
  QString badgeAt(int line) const;
  void paintBadges(QPainter& painter) const;
  /// Returns the messages of the problems under a point of the viewport, one on each line.
  QString messagesAt(QPoint point) const;

 private:
  int badgeMargin() const;
  void addBadge(const Location& place, const SiteVerdict& verdict);
  void addBadges(const Trace& trace, FileId file);
  void markChoice(const EditedFile& file);
  std::pair<long, long> underlinedSpan(const Problem& problem) const;

  CodeEditor& editor_;
  const Session& session_;
  double scale_ = 1;
  /// The key is a line of the analysed text, counted from 0. While an edit is being analysed, some lines may be past
  /// the end of the editor's text.
  std::map<int, SiteVerdict> badges_;
  QColor chosenWash_;
};

}  // namespace bankscope
