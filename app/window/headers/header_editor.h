#pragma once

#include "window/editor/code_editor.h"
#include "window/headers/header_lines.h"

namespace bankscope {

/// Edits an open header, and shows its verdicts and problems. The caret chooses the access that it is at.
class HeaderEditor : public CodeEditor {
 public:
  HeaderEditor(Session& session, OpenHeaders::Header header);

  const OpenHeaders::Header& header() const { return header_; }
  /// The verdict beside a line, counted from 1. It is empty if there is none.
  QString badgeAt(int line) const;

  /// Whether the chosen access stands in this header, or is reached through it.
  bool leadsToChoice() const { return chosenPlace().has_value(); }
  /// Brings the caret to the chosen access, unless it is on that line.
  void followChoice();
  /// Moves the caret as `goToLine` does, and chooses the access there.
  void goTo(int line, int column);

 protected:
  void takeText(std::string text) override;
  void restyleMarks() override;
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Underline {
    ByteRange bytes;
    QString message;
  };

  /// Returns this header's number in the sources, unless they have another text of it.
  std::optional<FileId> fileIn(const Sources& sources) const;
  /// The bytes of a place in the editor, which are those of its line if no more is known.
  std::optional<ByteRange> bytesOf(const Location& place) const;
  std::optional<Location> chosenPlace() const;
  void refreshMarks();
  void underlineProblems();
  void findAccesses();
  void markChoice();
  void followCaret();
  QString messagesAt(QPoint point) const;

  Session& session_;
  OpenHeaders::Header header_;
  /// The reading that the file's number, the accesses and the badges are of.
  std::weak_ptr<const Analysis> analysis_;
  ReadingKind kind_ = ReadingKind::Written;
  std::optional<FileId> file_;
  std::map<int, std::vector<LineAccess>> accesses_;
  std::map<int, SiteVerdict> badges_;
  std::vector<Underline> underlines_;
  QColor wash_;
  /// Where the program last put the caret. Scintilla reports a move only when it next paints.
  std::optional<std::uint32_t> placedCaret_ = 0;
};

}  // namespace bankscope
