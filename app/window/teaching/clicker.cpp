#include "window/teaching/clicker.h"

#include <QAction>
#include <QApplication>
#include <QKeyEvent>

#include "window/picture/wavefront_stepper.h"
#include "window/teaching/course.h"

namespace bankscope {

Clicker::Clicker(Course& course, WavefrontStepper& stepper, const QWidget& window)
    : course_(course), session_(course.session()), stepper_(stepper), window_(window) {
  qApp->installEventFilter(this);
  connect(&course, &Course::opened, this, &Clicker::startLesson);
  startLesson();
}

void Clicker::startLesson() {
  slides_ = course_.lesson() != nullptr ? slidesOf(*course_.lesson()) : std::vector<Slide>();
  slide_ = 0;
  emit slideChanged();
}

bool Clicker::eventFilter(QObject* watched, QEvent* event) {
  const auto* widget = event->type() == QEvent::KeyPress ? qobject_cast<QWidget*>(watched) : nullptr;
  if (!widget || widget->window() != &window_) return false;
  const int key = static_cast<QKeyEvent*>(event)->key();
  const bool outsideText = !widget->testAttribute(Qt::WA_InputMethodEnabled);
  if (key == Qt::Key_Escape) {
    emit escaped();
  } else if (key == Qt::Key_PageDown || (outsideText && (key == Qt::Key_Right || key == Qt::Key_Space))) {
    go(1);
  } else if (key == Qt::Key_PageUp || (outsideText && key == Qt::Key_Left)) {
    go(-1);
  } else if (outsideText && (key == Qt::Key_B || key == Qt::Key_Period)) {
    session_.setConcealed(!session_.isConcealed());
  } else {
    return false;
  }
  return true;
}

void Clicker::go(int steps) {
  emit session_.notice({});
  // A question's own slide is concealed too, and the answer's slide reveals that.
  const bool isAsking =
      slide() != nullptr && slide_ + 1 < slides_.size() && !slide()->isAnswered && slides_[slide_ + 1].isAnswered;
  if (steps > 0 && session_.isConcealed() && session_.withheld() != Withheld::Everything && !isAsking) {
    session_.setConcealed(false);
    return;
  }
  // A teacher who has changed the script wants to go through the result before the lesson goes on.
  const bool isChanged = session_.text() != course_.variant().script;
  const bool walks =
      slide() == nullptr || isChanged || (!slide()->link.empty() && course_.variant().isWalked && !course_.isBusy());
  if ((walks && !session_.isConcealed() && walk(steps)) || slide() == nullptr) return;
  const std::size_t next = slide_ + steps;
  if (next < slides_.size()) {
    showSlide(next, steps < 0);
    return;
  }
  const std::string title = course_.lesson()->title;
  course_.openBeside(steps);
  if (steps < 0 && course_.lesson()->title != title) showSlide(slides_.size() - 1, true);
}

bool Clicker::walk(int steps) {
  if (!session_.request()) return false;
  const std::optional<RequestId> before = session_.request();
  if (session_.view() == ViewKind::Timeline) {
    const std::vector<TracedRequest>& requests = session_.reading().trace.requests;
    if (requests.front().interval != requests.back().interval) return passBarrier(steps);
  } else if (slide() != nullptr) {
    const int all = session_.reading().costOf(*before).wavefronts;
    if (steps > 0 ? stepper_.served() == all : stepper_.served().value_or(0) <= 1) return false;
  }
  (steps > 0 ? stepper_.forwardAction() : stepper_.backAction()).trigger();
  return session_.view() != ViewKind::Timeline || session_.request() != before;
}

bool Clicker::passBarrier(int steps) {
  const Reading& reading = session_.reading();
  const std::vector<TracedRequest>& requests = reading.trace.requests;
  const auto own =
      std::ranges::equal_range(requests, requests[*session_.request()].interval, {}, &TracedRequest::interval);
  if (steps > 0 ? own.end() == requests.end() : own.begin() == requests.begin()) return false;
  const auto next = std::ranges::equal_range(requests, (steps > 0 ? own.end() : own.begin() - 1)->interval, {},
                                             &TracedRequest::interval);
  const auto costliest = std::ranges::max_element(
      next, {}, [&](const TracedRequest& each) { return reading.report.costs[each.pattern].wavefronts; });
  session_.chooseRequest(static_cast<RequestId>(costliest - requests.begin()));
  return true;
}

void Clicker::showSlide(std::size_t slide, bool goesBack) {
  slide_ = slide;
  if (session_.request()) stepper_.reset(session_.reading().costOf(*session_.request()).wavefronts);
  if (slides_[slide].isAnswered) course_.showAnswer();
  // On the way back, a slide without a link shows what it showed on the way forward.
  std::size_t linked = slide;
  while (goesBack && linked > 0 && slides_[linked].link.empty()) --linked;
  if (!slides_[linked].link.empty()) course_.follow(slides_[linked].link);
  emit slideChanged();
}

}  // namespace bankscope
