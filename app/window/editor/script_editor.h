#pragma once

#include <string>

#include <Qsci/qsciscintilla.h>

#include "window/session.h"

namespace bankscope {

class CudaLexer;
class EditorMarks;

/// The session's text, byte for byte, and the one undo stack that every control's edits go through.
class ScriptEditor : public QsciScintilla {
  Q_OBJECT

 public:
  explicit ScriptEditor(Session& session);
  ~ScriptEditor() override;

  /// Puts the caret there, as a click would.
  void goTo(SourceRange range);
  void setTextPixels(int pixels);
  /// The height that shows the text whole, or this many lines of it.
  int heightForLines(int mostLines) const;

 signals:
  /// The user changed the text here, and not through a control.
  void typed();

 protected:
  void paintEvent(QPaintEvent* event) override;
  bool viewportEvent(QEvent* event) override;

 private:
  std::string_view bytes() const;
  std::uint32_t caret() const;
  void dress();
  void loadText();
  void mirrorText();
  /// Moves the caret without choosing what is there.
  void reveal(SourceRange range);
  void chooseSiteAtCaret();
  void followChoice();

  Session& session_;
  CudaLexer* lexer_;
  std::unique_ptr<EditorMarks> marks_;
  int textPixels_ = 14;
  /// Set while the editor follows the session, so that it does not answer back.
  bool following_ = false;
  /// Set while the session follows the caret.
  bool choosing_ = false;
  /// Where the editor itself last put the caret, which chooses nothing.
  std::optional<std::uint32_t> followedCaret_;
  std::shared_ptr<const Analysis> markedAnalysis_;
  bool awaitsFirstAnalysis_ = false;
  bool typedSinceAnalysis_ = false;
};

}  // namespace bankscope
