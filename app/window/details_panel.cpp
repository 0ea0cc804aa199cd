#include "window/details_panel.h"

#include <QStackedLayout>
#include <algorithm>

#include "window/chrome/widgets.h"
#include "window/fixes/best_fix.h"
#include "window/fixes/fixes_panel.h"
#include "window/measuring/measuring.h"
#include "window/tables/generation_table.h"
#include "window/tables/problem_list.h"
#include "window/tables/site_table.h"

namespace bankscope {

DetailsPanel::DetailsPanel(Measuring& measuring)
    : tabs_(makeTabs({}, "Details")),
      pages_(new QStackedLayout),
      problems_(new ProblemList(measuring.session())),
      fixes_(new FixesPanel(measuring)),
      bestFix_(new BestFix(fixes_->finder())),
      ruleAboveFixes_(makeFrame(Look::Rule)),
      accesses_(makeColumn(new QWidget)) {
  Session& session = measuring.session();
  setLook(*this, Look::Card);
  tabs_->setUsesScrollButtons(true);

  accesses_->addWidget(new SiteTable(measuring));
  accesses_->addWidget(bestFix_);
  accesses_->addWidget(ruleAboveFixes_);
  accesses_->addWidget(fixes_, 1);

  QBoxLayout* tabRow = makeRow(nullptr, {12, 0, 1, 0});
  tabRow->addWidget(tabs_);
  QBoxLayout* column = makeColumn(this, {0, 0, 0, 4});
  column->addLayout(tabRow);
  column->addWidget(makeFrame(Look::Rule));
  column->addLayout(pages_, 1);
  addTab(accesses_->parentWidget(), "Accesses");
  addTab(problems_, "Problems");
  addTab(new GenerationTable(session), "Generations");

  connect(tabs_, &QTabBar::currentChanged, pages_, &QStackedLayout::setCurrentIndex);
  connect(&session, &Session::analysed, this, [this, &session] {
    // Notes, such as that `in` is taken for global memory, are no cause for alarm.
    const auto isAlarming = [](const Problem& each) { return each.severity != Severity::Note; };
    showCount(problems_, "Problems", std::ranges::count_if(problemsOf(session), isAlarming));
  });
  connect(&fixes_->finder(), &FixFinder::changed, this, [this] { showCount(fixes_, "Fixes", bestFix_->count()); });
}

int DetailsPanel::tabOf(const QWidget* page) const { return pages_->indexOf(page); }

void DetailsPanel::insertTab(int tab, QWidget* page, const QString& title) {
  pages_->insertWidget(tab, page);
  tabs_->insertTab(tab, plainMenuText(title));
}

void DetailsPanel::addTab(QWidget* page, const QString& title) {
  tabOf(page) < 0 ? insertTab(tabs_->count(), page, title) : tabs_->setTabText(tabOf(page), plainMenuText(title));
}

void DetailsPanel::raiseTab(QWidget* page) { tabs_->setCurrentIndex(tabOf(page)); }

void DetailsPanel::removeTab(QWidget* page) {
  const int tab = tabOf(page);
  if (tab < 0) return;
  if (tabs_->currentIndex() == tab) tabs_->setCurrentIndex(0);
  pages_->removeWidget(page);
  tabs_->removeTab(tab);
}

void DetailsPanel::showCount(const QWidget* page, const QString& name, std::ptrdiff_t count) {
  const QString title = count == 0 ? name : QString("%1 (%2)").arg(name).arg(count);
  if (const int tab = tabOf(page); tab >= 0 && tabs_->tabText(tab) != title) tabs_->setTabText(tab, title);
}

void DetailsPanel::gather(QWidget* charts) {
  // This is room for the table with all that may appear under it, so that the picture holds still when it does.
  setMinimumHeight(284);
  ruleAboveFixes_->hide();
  accesses_->removeWidget(fixes_);
  accesses_->setStretch(0, 1);
  fixes_->setTitled(false);
  bestFix_->setWanted(true);
  insertTab(tabOf(problems_), fixes_, "Fixes");
  showCount(fixes_, "Fixes", bestFix_->count());
  insertTab(tabOf(problems_) + 1, charts, "Cycles");
}

void DetailsPanel::release(QWidget* charts) {
  setMinimumHeight(0);
  removeTab(charts);
  removeTab(fixes_);
  bestFix_->setWanted(false);
  fixes_->setTitled(true);
  accesses_->setStretch(0, 0);
  accesses_->addWidget(fixes_, 1);
  ruleAboveFixes_->show();
  fixes_->show();
}

}  // namespace bankscope
