#pragma once

#include <QFrame>

#include "window/session.h"

class QAction;
class QBoxLayout;
class QLabel;
class QTabBar;

namespace bankscope {

class CaretLink;
class MachineCodePanel;
class ScriptChoices;
class ScriptEditor;
class SliderList;

/// The editor, with the first error under it, and the controls that edit its text. For a kernel that is compiled, a
/// second tab has the machine code.
class ScriptPanel : public QFrame {
 public:
  explicit ScriptPanel(Session& session);

  ScriptEditor& editor() const { return *editor_; }
  /// The editor or the machine code, whichever is in front.
  QWidget& frontPage() const;
  /// Switches between the two tabs.
  QAction& machineCodeAction() const { return *machineCodeAction_; }

  /// Brings the editor to the front, and gives it the keyboard.
  void showScript();
  /// Shows the editor with its caret at this byte offset, and chooses the site there.
  void goTo(std::uint32_t position);

  /// While presenting, the text is large and at most a few lines tall, with the sliders beside it.
  void setPresenting(bool presenting);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void showFirstError();
  void showMachineCode();
  void arrange();

  Session& session_;
  ScriptEditor* editor_;
  CaretLink* caret_;
  MachineCodePanel* machineCode_;
  QTabBar* tabs_;
  QWidget* tabRow_;
  QAction* machineCodeAction_;
  QLabel* error_;
  SliderList* sliders_;
  ScriptChoices* choices_;
  QFrame* rule_;
  QBoxLayout* layout_;
  bool presenting_ = false;
};

}  // namespace bankscope
