#include "window/teaching/classroom.h"

#include <QAbstractTextDocumentLayout>

#include "lessons/catalogue.h"
#include "window/chrome/style.h"
#include "window/chrome/widgets.h"
#include "window/details_panel.h"
#include "window/picture/picture_panel.h"
#include "window/preferences.h"
#include "window/teaching/clicker.h"
#include "window/teaching/course.h"
#include "window/teaching/lesson_panel.h"
#include "window/teaching/lesson_text.h"
#include "window/teaching/prediction_card.h"
#include "window/workspace.h"

namespace bankscope {
namespace {

constexpr auto offeredKey = "lessons/offered";
/// In a narrower window the lesson's text is a tab under the script.
constexpr int narrowestWithLessonColumn = 1200;

}  // namespace

Classroom::Classroom(Course& course, Workspace& workspace)
    : course_(course),
      workspace_(workspace),
      offer_(makeOffer()),
      lesson_(new LessonPanel(course)),
      lessonColumn_(new QWidget),
      caption_(new LessonText(course.session(), "Slide")) {
  makeColumn(lessonColumn_, {10, 10, 0, 10})->addWidget(lesson_);
  caption_->setFocusPolicy(Qt::NoFocus);
  caption_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  caption_->document()->setDocumentMargin(12);
  workspace.setQuestion(new PredictionCard(course));
  QBoxLayout* row = makeRow(nullptr);
  // The column takes the most that it may, and yet does not keep the window from being made narrower.
  lessonColumn_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  row->addWidget(lessonColumn_, 100);
  row->addWidget(&workspace, 1);
  QBoxLayout* column = makeColumn(this);
  column->addWidget(offer_);
  column->addLayout(row, 1);
  column->addWidget(caption_);
  for (QWidget* each : std::initializer_list<QWidget*>{offer_, lessonColumn_, caption_}) each->hide();

  connect(&course, &Course::opened, this, &Classroom::placeLesson);
  connect(&course.session(), &Session::loaded, offer_, &QWidget::hide);
  connect(caption_->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
          &Classroom::fitCaption, Qt::QueuedConnection);
}

Classroom::~Classroom() = default;

QWidget* Classroom::makeOffer() {
  QFrame* card = makeFrame(Look::Card);
  QPushButton* start = makeButton("Start the Lessons", Look::Primary);
  QPushButton* decline = makeButton("Not Now");
  QBoxLayout* row = makeRow(card, {16, 6, 8, 6}, 8);
  row->addWidget(makeParagraph("New to shared memory? The lessons start from what a thread is, and need no GPU."), 1);
  row->addWidget(start);
  row->addWidget(decline);
  auto* offer = new QWidget;
  makeColumn(offer, {10, 10, 10, 0})->addWidget(card);
  for (const QPushButton* button : {start, decline}) {
    connect(button, &QPushButton::clicked, this, [offer] {
      preferences::store(offeredKey, true);
      offer->hide();
    });
  }
  connect(start, &QPushButton::clicked, this, [this] { course_.open(builtInLessons(), 0); });
  return offer;
}

void Classroom::offerLessons() {
  // Whoever has closed the window before has found their way.
  offer_->setVisible(!preferences::stored(offeredKey).toBool() && preferences::layout("window").isEmpty());
}

void Classroom::placeLesson() {
  const bool isShown = course_.lesson() != nullptr && !isPresenting();
  const bool hasColumn = isShown && width() >= narrowestWithLessonColumn;
  lessonColumn_->setMaximumWidth(std::clamp(width() * 27 / 100, 350, 520));
  if (isShown && !hasColumn) {
    if (lesson_->parent() == lessonColumn_) {
      workspace_.details().addTab(lesson_, "Lesson");
      workspace_.details().raiseTab(lesson_);
    }
  } else if (lesson_->parent() != lessonColumn_) {
    workspace_.details().removeTab(lesson_);
    lessonColumn_->layout()->addWidget(lesson_);
    lesson_->show();
  }
  setLook(*lesson_, hasColumn ? Look::Card : Look::Plain);
  lesson_->setFrameShape(hasColumn ? QFrame::StyledPanel : QFrame::NoFrame);
  lessonColumn_->setVisible(hasColumn);
  const auto place = hasColumn ? Workspace::LessonPlace::Beside : Workspace::LessonPlace::Tab;
  workspace_.setLessonPlace(isShown ? std::optional(place) : std::nullopt);
}

void Classroom::resizeEvent(QResizeEvent* /*event*/) {
  placeLesson();
  fitCaption();
}

void Classroom::setPresenting(bool presenting) {
  clicker_ = presenting ? std::make_unique<Clicker>(course_, workspace_.picture().stepper(), *window()) : nullptr;
  if (presenting) {
    offer_->hide();
    connect(clicker_.get(), &Clicker::escaped, this, &Classroom::escaped);
    connect(clicker_.get(), &Clicker::slideChanged, this, &Classroom::showSlide);
  } else {
    course_.session().setConcealed(false);
  }
  showSlide();
  workspace_.setPresenting(presenting);
  placeLesson();
}

void Classroom::showSlide() {
  const Slide* slide = isPresenting() ? clicker_->slide() : nullptr;
  const bool wasHidden = workspace_.isHidden();
  workspace_.setVisible(slide == nullptr || !slide->hasPicture);
  caption_->setVisible(slide != nullptr);
  if (workspace_.isHidden()) window()->setFocus();
  if (wasHidden && !workspace_.isHidden()) workspace_.picture().setFocus();
  if (slide == nullptr) return;
  caption_->setTextPixels(qRound(18 * projectionZoom(*this)));
  caption_->present(qtText(slide->caption), course_.lesson()->folder);
  fitCaption();
}

/// There is always room for three lines, so that the picture holds still from slide to slide.
void Classroom::fitCaption() {
  if (caption_->isHidden()) return;
  const int usual = qRound(104 * projectionZoom(*this));
  const int wanted = std::clamp(qCeil(caption_->document()->size().height()) - 9, usual, std::max(height() / 2, usual));
  caption_->setMinimumHeight(workspace_.isHidden() ? 0 : wanted);
  caption_->setMaximumHeight(workspace_.isHidden() ? QWIDGETSIZE_MAX : wanted);
  static_cast<QBoxLayout*>(layout())->setStretchFactor(caption_, workspace_.isHidden() ? 100 : 0);
}

}  // namespace bankscope
