#pragma once

#include <string_view>

#include <Qsci/qsciscintilla.h>

#include "window/session.h"

namespace bankscope {

class CudaLexer;
class EditorMarks;

/// Edits the session's text, byte for byte. It holds the one undo stack, which every control's edits go through.
class ScriptEditor : public QsciScintilla {
  Q_OBJECT

 public:
  explicit ScriptEditor(Session& session);
  ~ScriptEditor() override;

  /// Returns the caret's byte offset in the text.
  std::uint32_t caret() const;
  void setTextPixels(int pixels);
  /// Returns the height that shows the whole text, up to `mostLines` lines.
  int heightForLines(int mostLines) const;

 signals:
  /// Emitted when the user changes the text in this editor.
  void typed();
  /// Emitted when a change made elsewhere has been copied into this editor.
  void mirrored();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  QMimeData* toMimeData(const QByteArray& text, bool rectangular) const override;
  QByteArray fromMimeData(const QMimeData* source, bool& rectangular) const override;

 private:
  /// The size of text at which the marks have a scale of 1.
  static constexpr int usualTextPixels = 14;

  std::string_view bytes() const;
  void applyTheme();
  void fitLineNumbers();
  std::string_view selectedBytes() const;
  void mirrorText();

  Session& session_;
  CudaLexer* lexer_;
  std::unique_ptr<EditorMarks> marks_;
  int textPixels_ = usualTextPixels;
  /// Set while the editor copies the session's text, so that it does not report that change back to the session.
  bool mirroring_ = false;
};

}  // namespace bankscope
