#pragma once

#include <string_view>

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

  /// An offset into the text.
  std::uint32_t caret() const;
  void setTextPixels(int pixels);
  /// The height that shows the text whole, or this many lines of it.
  int heightForLines(int mostLines) const;

 signals:
  /// The user changed the text here.
  void typed();
  /// The text was changed elsewhere, and now stands here too.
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
  void mirrorText();

  Session& session_;
  CudaLexer* lexer_;
  std::unique_ptr<EditorMarks> marks_;
  int textPixels_ = usualTextPixels;
  /// Set while the editor follows the session, so that it does not answer back.
  bool mirroring_ = false;
};

}  // namespace bankscope
