#include "window/teaching/prediction_card.h"

#include <QAbstractTextDocumentLayout>
#include <QKeyEvent>
#include <QLineEdit>

#include "window/chrome/widgets.h"
#include "window/teaching/bank_board.h"
#include "window/teaching/course.h"
#include "window/teaching/lesson_text.h"

namespace bankscope {

PredictionCard::PredictionCard(Course& course)
    : course_(course),
      question_(new LessonText(course.session(), "Question")),
      board_(new BankBoard(course.session())),
      number_(new QLineEdit),
      takeBack_(makeButton("Take Back")),
      check_(makeButton("Check", Look::Primary)),
      advice_(makeParagraph({}, Look::Muted)),
      objection_(makeParagraph({}, Look::ErrorBanner)) {
  setLook(*this, Look::Card);
  question_->setTextPixels(18);
  question_->setFocusPolicy(Qt::NoFocus);
  question_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  number_->setAccessibleName("Your prediction");
  number_->setPlaceholderText("a number");
  number_->setFixedWidth(120);
  objection_->setAccessibleName("What is wrong");
  QBoxLayout* controls = makeRow(nullptr, {}, 8);
  for (QWidget* each : std::initializer_list<QWidget*>{number_, check_, takeBack_}) controls->addWidget(each);
  controls->addStretch();
  QBoxLayout* below = makeColumn(nullptr, {16, 0, 16, 16}, 12);
  below->addWidget(advice_);
  below->addWidget(board_);
  below->addLayout(controls);
  below->addWidget(objection_);
  QBoxLayout* column = makeColumn(this, {1, 4, 1, 1});
  column->addWidget(question_);
  column->addLayout(below);
  column->addStretch();

  connect(
      question_->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
      [this](QSizeF size) { question_->setFixedHeight(std::min(qCeil(size.height()), 320)); }, Qt::QueuedConnection);
  connect(check_, &QPushButton::clicked, this, &PredictionCard::check);
  connect(takeBack_, &QPushButton::clicked, board_, &BankBoard::takeBack);
  connect(board_, &BankBoard::changed, this, [this] {
    const std::size_t next = board_->placed().size();
    advice_->setText(next < course_.prediction()->answer().size()
                         ? QString("Click the bank of lane %1. The arrow keys and Space work too.").arg(next)
                         : "All are placed. Check them, or take one back.");
  });
  connect(&course, &Course::opened, this, &PredictionCard::start);
  connect(&course, &Course::judged, this, &PredictionCard::start);
}

bool PredictionCard::asksForLanes() const { return course_.lesson()->goals->prediction == Quantity::Lanes; }

void PredictionCard::start() {
  const Lesson* exercise = course_.lesson();
  if (exercise == nullptr || !exercise->goals || exercise->isRepair() || course_.isAnswerShown()) return;
  const std::optional<Prediction>& prediction = course_.prediction();
  question_->present(qtText(exercise->question), exercise->folder);
  advice_->setText("The picture appears once your prediction is right.");
  objection_->hide();
  number_->clear();
  number_->setVisible(!asksForLanes());
  takeBack_->setVisible(asksForLanes());
  board_->setVisible(asksForLanes() && prediction);
  check_->setEnabled(prediction.has_value());
  if (!prediction) return;
  if (asksForLanes()) board_->start(prediction->banks(), exercise->goals->lanes);
  (asksForLanes() ? static_cast<QWidget*>(board_) : number_)->setFocus();
}

void PredictionCard::check() {
  if (!course_.prediction()) return;
  bool isNumber = false;
  const std::int64_t number = number_->text().remove(',').remove(' ').toLongLong(&isNumber);
  QString objection = "Type a whole number.";
  if (asksForLanes() || isNumber)
    objection = qtText(course_.guess(asksForLanes() ? board_->placed() : std::vector{number}));
  objection_->setText(objection);
  objection_->setVisible(!objection.isEmpty());
  number_->selectAll();
}

void PredictionCard::keyPressEvent(QKeyEvent* event) {
  event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ? check() : QFrame::keyPressEvent(event);
}

}  // namespace bankscope
