#include "window/details_panel.h"

#include <QStackedLayout>
#include <algorithm>

#include "window/chrome/widgets.h"
#include "window/tables/generation_table.h"
#include "window/tables/problem_list.h"
#include "window/teaching/lesson_panel.h"

namespace bankscope {
namespace {

constexpr int problemsTab = 1;
constexpr int lessonTab = 3;

}  // namespace

DetailsPanel::DetailsPanel(Session& session, QWidget* accesses, QWidget* fixes)
    : tabs_(makeTabs({"Accesses", "Problems", "Generations", "Lesson"}, "Details")),
      problems_(new ProblemList(session)),
      lesson_(new LessonPanel(session)) {
  setLook(*this, Look::Card);
  tabs_->setTabVisible(lessonTab, false);

  auto* accessesPage = new QWidget;
  QBoxLayout* parts = makeColumn(accessesPage);
  parts->addWidget(accesses);
  parts->addWidget(makeFrame(Look::Rule));
  parts->addWidget(fixes, 1);
  auto* pages = new QStackedLayout;
  pages->addWidget(accessesPage);
  pages->addWidget(problems_);
  pages->addWidget(new GenerationTable(session));
  pages->addWidget(lesson_);

  QBoxLayout* tabRow = makeRow(nullptr, {12, 0, 0, 0});
  tabRow->addWidget(tabs_);
  QBoxLayout* column = makeColumn(this, {0, 0, 0, 4});
  column->addLayout(tabRow);
  column->addWidget(makeFrame(Look::Rule));
  column->addLayout(pages, 1);

  connect(tabs_, &QTabBar::currentChanged, pages, &QStackedLayout::setCurrentIndex);
  connect(&session, &Session::loaded, this, [this] {
    if (tabs_->currentIndex() == lessonTab) tabs_->setCurrentIndex(0);
    tabs_->setTabVisible(lessonTab, false);
  });
  connect(&session, &Session::analysed, this, [this, &session] {
    // Notes, such as that `in` is taken for global memory, are no cause for alarm.
    const auto count =
        std::ranges::count_if(problemsOf(session), [](const Problem& each) { return each.severity != Severity::Note; });
    const QString title = count == 0 ? "Problems" : QString("Problems (%1)").arg(count);
    if (tabs_->tabText(problemsTab) != title) tabs_->setTabText(problemsTab, title);
  });
}

void DetailsPanel::showLessonTab() {
  tabs_->setTabVisible(lessonTab, true);
  tabs_->setCurrentIndex(lessonTab);
}

}  // namespace bankscope
