#include "window/editor/script_editor.h"

#include <QPainter>

#include "window/chrome/plain_text.h"
#include "window/editor/editor_marks.h"

namespace bankscope {

ScriptEditor::ScriptEditor(Session& session)
    : CodeEditor(session), session_(session), marks_(std::make_unique<EditorMarks>(*this, session)) {
  setAccessibleName("Script");
  marks_->setScale(markScale());
  setTooltipSource(*viewport(), [this](QPoint point) { return marks_->messagesAt(point); });

  connect(&session, &Session::loaded, this, [this] {
    mirror(session_.text());
    SendScintilla(SCI_EMPTYUNDOBUFFER);
    SendScintilla(SCI_SETSCROLLWIDTH, 1);
  });
  connect(&session, &Session::textChanged, this, [this] { mirror(session_.text()); });
  connect(&session, &Session::gestureBegan, this, &QsciScintilla::beginUndoAction);
  connect(&session, &Session::gestureEnded, this, &QsciScintilla::endUndoAction);
  connect(&session, &Session::choiceChanged, this, [this] { marks_->refresh(); });
  connect(&session, &Session::concealedChanged, this, [this] { marks_->refresh(); });
}

ScriptEditor::~ScriptEditor() = default;

void ScriptEditor::takeText(std::string text) { session_.setText(std::move(text)); }

void ScriptEditor::restyleMarks() { marks_->setScale(markScale()); }

void ScriptEditor::paintEvent(QPaintEvent* event) {
  QsciScintilla::paintEvent(event);
  QPainter painter(viewport());
  marks_->paintBadges(painter);
}

}  // namespace bankscope
