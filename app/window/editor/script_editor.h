#pragma once

#include "window/editor/code_editor.h"

namespace bankscope {

class EditorMarks;

/// Edits the session's text. Every control's edits go through its undo stack.
class ScriptEditor : public CodeEditor {
  Q_OBJECT

 public:
  explicit ScriptEditor(Session& session);
  ~ScriptEditor() override;

 protected:
  void takeText(std::string text) override;
  void restyleMarks() override;
  void paintEvent(QPaintEvent* event) override;

 private:
  Session& session_;
  std::unique_ptr<EditorMarks> marks_;
};

}  // namespace bankscope
