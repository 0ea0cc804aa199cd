#include "window/editor/script_editor.h"

namespace bankscope {

ScriptEditor::ScriptEditor(Session& session) : CodeEditor(session, {}), session_(session) {
  setAccessibleName("Script");
  connect(&session, &Session::loaded, this, [this] {
    mirror(session_.text());
    SendScintilla(SCI_EMPTYUNDOBUFFER);
    SendScintilla(SCI_SETSCROLLWIDTH, 1);
  });
  connect(&session, &Session::textChanged, this, [this] { mirror(session_.text()); });
  connect(&session, &Session::gestureBegan, this, &QsciScintilla::beginUndoAction);
  connect(&session, &Session::gestureEnded, this, &QsciScintilla::endUndoAction);
  linkCaret();
}

}  // namespace bankscope
