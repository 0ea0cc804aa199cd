#include "window/teaching/lesson_panel.h"

#include <QAbstractTextDocumentLayout>
#include <QScrollBar>
#include <QTextBlock>

#include "window/chrome/widgets.h"
#include "window/teaching/course.h"
#include "window/teaching/lesson_text.h"

namespace bankscope {
namespace {

constexpr auto answerLink = "do:answer";
constexpr auto hintLink = "do:hint";
constexpr auto restartLink = "do:restart";

QString commandLink(const QString& words, const char* link) { return QString("[**▸ %1**](%2)").arg(words, link); }

QStringList partsOfExercise(const Course& course) {
  const Lesson& exercise = *course.lesson();
  QStringList parts;
  for (int hint = 0; hint < course.hintsShown(); ++hint)
    parts << QString("## Hint %1").arg(hint + 1) << qtText(exercise.hints[hint]);
  const bool hasAnswer = !exercise.answer.empty() || !exercise.solution.empty() || !exercise.isRepair();
  if (course.isAnswerShown()) {
    if (!exercise.answer.empty() || !exercise.solution.empty()) parts << "## Answer" << qtText(exercise.answer);
    if (!exercise.solution.empty()) parts << "```\n" + qtText(exercise.solution) + "```";
  } else if (course.hintsShown() < std::ssize(exercise.hints)) {
    parts << commandLink(course.hintsShown() == 0 ? "Show a hint" : "Show another hint", hintLink);
  } else if (hasAnswer) {
    parts << commandLink("Show the answer", answerLink);
  }
  if (exercise.isRepair()) parts << commandLink("Start over", restartLink);
  return parts;
}

QString markdownOf(const Course& course) {
  const Lesson& lesson = *course.lesson();
  QStringList parts{"# " + qtText(lesson.title), qtText(lesson.text)};
  // Until it is answered, the question of a prediction stands beside the field that takes the answer.
  const bool isAskedElsewhere = lesson.goals && !lesson.isRepair() && !course.isAnswerShown();
  if (!lesson.question.empty() && !isAskedElsewhere) parts << "## Question" << qtText(lesson.question);
  if (lesson.goals) {
    parts << partsOfExercise(course);
  } else if (!lesson.answer.empty()) {
    parts << (course.isAnswerShown() ? "## Answer\n\n" + qtText(lesson.answer)
                                     : commandLink("Show the answer", answerLink));
  }
  // What there is to try often builds on the answer.
  if (!lesson.thingsToTry.empty() && (course.isAnswerShown() || lesson.answer.empty()))
    parts << "## Try" << qtText(lesson.thingsToTry);
  return parts.join("\n\n");
}

void addGoal(QBoxLayout& column, const GoalState& state, const Theme& theme) {
  QLabel* mark = makeLabel("○", Look::Muted);
  if (state.holds) {
    mark->setText(*state.holds ? "✓" : "✗");
    mark->setStyleSheet("font-weight: bold; color: " + (*state.holds ? theme.good : theme.error).name());
  }
  mark->setFixedWidth(16);
  QLabel* words = makeParagraph(qtText(state.why.empty() ? state.goal : state.goal + ": " + state.why + '.'));
  words->setAccessibleName(qtText(state.goal));
  words->setAccessibleDescription(mark->text());
  auto* line = new QWidget;
  QBoxLayout* row = makeRow(line, {}, 4);
  row->addWidget(mark, 0, Qt::AlignTop);
  row->addWidget(words, 1);
  column.addWidget(line);
}

}  // namespace

LessonPanel::LessonPanel(Course& course)
    : course_(course),
      text_(new LessonText(course.session(), "Lesson")),
      goals_(new QWidget),
      previous_(makeButton("Previous", Look::Small)),
      next_(makeButton("Next", Look::Small)),
      position_(makeLabel({}, Look::Muted)) {
  makeColumn(goals_, {16, 8, 16, 2}, 4);
  QBoxLayout* footer = makeRow(nullptr, {14, 6, 14, 8});
  footer->addWidget(previous_);
  footer->addWidget(position_, 1, Qt::AlignCenter);
  footer->addWidget(next_);
  QBoxLayout* column = makeColumn(this, {1, 4, 1, 0});
  column->addWidget(text_, 1);
  column->addWidget(makeFrame(Look::Rule));
  column->addWidget(goals_);
  column->addLayout(footer);

  connect(previous_, &QPushButton::clicked, this, [this] { course_.openBeside(-1); });
  connect(next_, &QPushButton::clicked, this, [this] { course_.openBeside(1); });
  connect(text_, &QTextBrowser::anchorClicked, this, &LessonPanel::follow, Qt::QueuedConnection);
  connect(&course, &Course::opened, this, &LessonPanel::showLesson);
  connect(&course, &Course::advanced, this, &LessonPanel::showNews);
  connect(&course, &Course::judged, this, &LessonPanel::showGoals);
  connect(&course.session(), &Session::themeChanged, this, &LessonPanel::showGoals);
}

void LessonPanel::showLesson() {
  const Lesson* lesson = course_.lesson();
  if (lesson == nullptr) return;
  previous_->setEnabled(course_.hasBeside(-1));
  next_->setEnabled(course_.hasBeside(1));
  position_->setText(QString("%1 %2 of %3")
                         .arg(lesson->goals ? "Exercise" : "Lesson")
                         .arg(lesson->number)
                         .arg(course_.lastLesson().number));
  typeset();
  text_->verticalScrollBar()->setValue(0);
  showGoals();
}

void LessonPanel::typeset() { text_->present(markdownOf(course_), course_.lesson()->folder); }

void LessonPanel::showNews() {
  typeset();
  const QString news = course_.isAnswerShown() ? "Answer" : QString("Hint %1").arg(course_.hintsShown());
  for (QTextBlock block = text_->document()->begin(); block.isValid(); block = block.next()) {
    if (block.blockFormat().headingLevel() != 2 || block.text() != news) continue;
    const double top = text_->document()->documentLayout()->blockBoundingRect(block).top();
    text_->verticalScrollBar()->setValue(
        std::max(text_->verticalScrollBar()->value(), static_cast<int>(top) - text_->height() / 4));
  }
}

void LessonPanel::showGoals() {
  if (course_.lesson() == nullptr) return;
  auto& column = static_cast<QBoxLayout&>(*goals_->layout());
  clearLayout(column);
  const Theme& theme = course_.session().theme();
  if (course_.isSolved() || !course_.flaw().empty() || !course_.goals().empty()) {
    QLabel* verdict = makeParagraph(course_.isSolved() ? "Solved" : "Not solved yet", Look::Title);
    if (!course_.flaw().empty()) verdict->setText("This exercise cannot be checked: " + qtText(course_.flaw()) + '.');
    if (course_.isSolved()) verdict->setStyleSheet("color: " + theme.good.name());
    verdict->setAccessibleName("Verdict on the exercise");
    column.addWidget(verdict);
  }
  for (const GoalState& state : course_.goals()) addGoal(column, state, theme);
  for (QWidget* line : goals_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
    line->setVisible(column.indexOf(line) >= 0);
  goals_->setVisible(column.count() > 0);
}

void LessonPanel::follow(const QUrl& link) {
  const std::string target = link.toString().toStdString();
  if (course_.lesson() == nullptr) return;
  if (target == answerLink) {
    course_.showAnswer();
  } else if (target == hintLink) {
    course_.showHint();
  } else if (target == restartLink) {
    course_.startOver();
  } else if (target.starts_with(variantScheme)) {
    course_.follow(target);
  } else {
    emit course_.session().notice("This link leads outside Bankscope: " + link.toDisplayString());
  }
}

}  // namespace bankscope
