#pragma once

#include <QWidget>

#include "window/session.h"

class QLabel;
class QPushButton;

namespace bankscope {

class MachineCodeList;
struct CodeRow;

/// The tab of machine code. It keeps the current instruction and the session's chosen site together, and names the
/// source that leads to that instruction.
class MachineCodePanel : public QWidget {
  Q_OBJECT

 public:
  explicit MachineCodePanel(Session& session);

  /// The button that hides all but the shared instructions. Its place is in the row of tabs.
  QPushButton& filter() const { return *filter_; }

  void showInstruction(std::uint32_t pc);
  /// Goes to the first instruction of a line of the script, unless the current one is of that line too.
  void showLine(int line);

 signals:
  /// Emitted when the user goes to an instruction that this byte offset of the script leads to.
  void placeChosen(std::uint32_t position);
  /// The header is empty if the instruction comes from the script.
  void sourceWanted(const std::string& header, int line);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  bool isCurrent() const;
  void refresh();
  void followChoice();
  void chooseCurrentRow();
  void goToFirst(const std::function<bool(const CodeRow&)>& wanted);
  void showSource();

  Session& session_;
  MachineCodeList* list_;
  QLabel* absence_;
  QLabel* source_;
  QPushButton* filter_;
  /// Set while the panel itself moves the current row or the choice, so that the other does not follow back.
  bool moving_ = false;
};

}  // namespace bankscope
