#pragma once

#include <string_view>

#include <Qsci/qsciscintilla.h>

#include "window/editor/edited_file.h"
#include "window/session.h"

namespace bankscope {

class CaretLink;
class CudaLexer;
class EditorMarks;

/// Edits one file's text, byte for byte, with an undo stack of its own, and shows its verdicts and problems.
class CodeEditor : public QsciScintilla {
  Q_OBJECT

 public:
  ~CodeEditor() override;

  /// The header's canonical path. It is empty for the script.
  const std::string& path() const { return path_; }
  std::optional<EditedFile> fileIn(const Sources& sources) const { return EditedFile::in(sources, path_, bytes()); }
  EditorMarks& marks() const { return *marks_; }
  CaretLink& caretLink() const { return *caretLink_; }

  /// The view lasts until the text changes.
  std::string_view bytes() const;
  /// These are byte offsets in the text.
  std::uint32_t caret() const;
  ByteRange selection() const;
  void select(ByteRange range);
  /// Both count from 1, and a column counts bytes. Without a column the caret goes to the line's first word.
  void goToLine(int line, int column = 0);
  /// Brings a line, counted from 0, to the middle, so that its surroundings can be seen.
  void centreIfOutOfSight(int index);

  /// Makes the edits as one undo step, as if the user had typed them.
  void type(const Edits& edits);
  void toggleComment();
  void paste() override;

  void setTextPixels(int pixels);
  void setWrapping(bool wraps);

 signals:
  /// Emitted when the user changes the text in this editor.
  void typed();
  /// Emitted when a change made elsewhere has been copied into this editor.
  void mirrored();
  /// Emitted for Ctrl and the wheel.
  void zoomWanted(int steps);

 protected:
  CodeEditor(Session& session, std::string path);

  /// Is told of each text that the user has typed.
  virtual void takeText(std::string text) = 0;
  /// A subclass calls this last, so that the link hears of a new text only after the editor has it.
  void linkCaret();
  /// Copies a change made elsewhere, as one undo step.
  void mirror(std::string_view text);

  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  QMimeData* toMimeData(const QByteArray& text, bool rectangular) const override;
  QByteArray fromMimeData(const QMimeData* source, bool& rectangular) const override;

 private:
  /// The size of text at which the marks have a scale of 1.
  static constexpr int usualTextPixels = 14;

  void applyTheme();
  void fitLineNumbers();
  void replaceAsOneStep(const Edits& edits);

  Session& session_;
  std::string path_;
  CudaLexer* lexer_;
  std::unique_ptr<EditorMarks> marks_;
  CaretLink* caretLink_ = nullptr;
  int textPixels_ = usualTextPixels;
  /// What is left of the wheel's turn after the last whole step.
  int wheelRest_ = 0;
  /// Set while the program changes the text, so that each part of that change is not reported as typing.
  bool replacing_ = false;
};

}  // namespace bankscope
