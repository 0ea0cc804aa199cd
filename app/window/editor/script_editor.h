#pragma once

#include "window/editor/code_editor.h"

namespace bankscope {

/// Edits the session's text. Every control's edits go through its undo stack.
class ScriptEditor : public CodeEditor {
  Q_OBJECT

 public:
  explicit ScriptEditor(Session& session);

 protected:
  void takeText(std::string text) override { session_.setText(std::move(text)); }

 private:
  Session& session_;
};

}  // namespace bankscope
