#pragma once

#include <QPointer>
#include <QWidget>

#include "edit/typing.h"
#include "window/editor/code_editor.h"

class QLabel;
class QLineEdit;
class QPushButton;

namespace bankscope {

/// The bar under the editor that finds and replaces text, or goes to a line. Escape closes it.
class FindBar : public QWidget {
 public:
  explicit FindBar(const Session& session);

  /// The bar works on this editor from now on.
  void setEditor(CodeEditor& editor);

  /// Starts from the selected text, if that is part of one line.
  void startFinding(bool replaces);
  void startGoingToLine();
  /// Selects the next match or the one before, and goes round at the end.
  void findAgain(bool forward);
  void dismiss();

  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  enum class Mode : std::uint8_t { Find, Replace, Line };

  QLineEdit* makeField(const QString& name);
  QPushButton* makeKey(const QString& text, const QString& name);
  void open(Mode mode);
  std::vector<ByteRange> matches() const;
  void selectFrom(std::uint32_t position);
  /// Tints the matches, and says how many there are.
  void showMatches();
  void clearMatches();
  void replaceOne();
  void replaceAll();
  void goToLine();

  const Session& session_;
  QPointer<CodeEditor> editor_;
  QWidget* findRow_;
  QWidget* replaceRow_;
  QWidget* lineRow_;
  QLineEdit* query_;
  QLineEdit* replacement_;
  QLineEdit* line_;
  QLabel* count_;
  QLabel* lineRange_;
  QPushButton* matchesCase_;
  QPushButton* wholeWord_;
};

}  // namespace bankscope
