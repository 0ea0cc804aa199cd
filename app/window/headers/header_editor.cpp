#include "window/headers/header_editor.h"

#include "window/editor/editor_marks.h"

namespace bankscope {

HeaderEditor::HeaderEditor(Session& session, OpenHeaders::Header header)
    : CodeEditor(session, header->path), session_(session), header_(std::move(header)) {
  setAccessibleName(header_->title());
  setWrapping(false);
  mirror(header_->text);
  SendScintilla(SCI_EMPTYUNDOBUFFER);
  marks().refresh();
  connect(&session.headers(), &OpenHeaders::changed, this, [this] { mirror(header_->text); });
  linkCaret();
}

}  // namespace bankscope
