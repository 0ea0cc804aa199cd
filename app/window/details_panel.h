#pragma once

#include <QFrame>

#include "window/session.h"

class QBoxLayout;
class QStackedLayout;
class QTabBar;

namespace bankscope {

class BestFix;
class FixesPanel;
class Measuring;
class ProblemList;

/// The tabs: accesses and their fixes, problems, generations, and whatever is added. Beside a tall editor, the
/// fixes and the charts have tabs here too.
class DetailsPanel : public QFrame {
 public:
  explicit DetailsPanel(Measuring& measuring);

  ProblemList& problems() const { return *problems_; }

  /// Takes over the page, and gives it the last tab. If it has a tab already, that only gets the title.
  void addTab(QWidget* page, const QString& title);
  /// Brings the page's tab to the front.
  void raiseTab(QWidget* page);
  /// Removes the page's tab, if it has one. The page is kept, hidden, and can be added again.
  void removeTab(QWidget* page);

  /// Gives the fixes and the charts tabs of their own, and leaves only the best fix under the accesses.
  void gather(QWidget* charts);
  /// Undoes `gather`. The caller must find the charts another place.
  void release(QWidget* charts);

 private:
  int tabOf(const QWidget* page) const;
  void insertTab(int tab, QWidget* page, const QString& title);
  /// Puts the count in brackets after the name, unless it is 0.
  void showCount(const QWidget* page, const QString& name, std::ptrdiff_t count);

  QTabBar* tabs_;
  QStackedLayout* pages_;
  ProblemList* problems_;
  FixesPanel* fixes_;
  BestFix* bestFix_;
  QFrame* ruleAboveFixes_;
  QBoxLayout* accesses_;
};

}  // namespace bankscope
