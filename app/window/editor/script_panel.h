#pragma once

#include <QFrame>

#include "window/session.h"

class QAction;
class QBoxLayout;
class QLabel;

namespace bankscope {

class CodeEditor;
class FileTabs;
class FindBar;
class MachineCodePanel;
class ScriptChoices;
class ScriptEditor;
class SliderList;

/// The editor, with the first error under it, and the controls that edit its text. Further tabs have the script's
/// headers and, for a kernel that is compiled, the machine code.
class ScriptPanel : public QFrame {
 public:
  explicit ScriptPanel(Session& session);

  ScriptEditor& editor() const { return *editor_; }
  FileTabs& tabs() const { return *tabs_; }
  FindBar& findBar() const { return *find_; }
  /// An editor or the machine code, whichever is in front.
  QWidget& frontPage() const;
  /// Switches between the source and the machine code.
  QAction& machineCodeAction() const { return *machineCodeAction_; }

  /// Brings the editor that was last in front there again, and gives it the keyboard.
  CodeEditor& showSource();
  /// Shows the script with its caret at this byte offset, and chooses the site there.
  void goTo(std::uint32_t position);

  /// Makes the text of all editors that many steps larger, or smaller. Their size is remembered.
  void zoom(int steps);
  void resetZoom() { zoom(-zoom_); }

  /// While presenting, the text is larger, and only the sliders stay with it.
  void setPresenting(bool presenting);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void showFirstError();
  void showMachineCode();
  void followFrontPage();
  bool wrapsScript() const;
  int pixelsToPresent() const;
  void arrange();

  Session& session_;
  ScriptEditor* editor_;
  MachineCodePanel* machineCode_;
  FileTabs* tabs_;
  FindBar* find_;
  QAction* machineCodeAction_;
  QLabel* error_;
  SliderList* sliders_;
  ScriptChoices* choices_;
  QFrame* rule_;
  QBoxLayout* layout_;
  int zoom_ = 0;
  bool presenting_ = false;
};

}  // namespace bankscope
