#pragma once

#include <QObject>

#include "lessons/slides.h"
#include "window/session.h"

namespace bankscope {

class Course;
class WavefrontStepper;

/// Handles the keys of a presentation remote for as long as this object exists. Forward reveals a hidden answer, or
/// goes on through the wavefronts or the timeline, or else goes to the lesson's next slide.
class Clicker : public QObject {
  Q_OBJECT

 public:
  /// It also handles the arrow keys, Space, B and the full stop, except where text is being typed.
  Clicker(Course& course, WavefrontStepper& stepper, const QWidget& window);

  /// It is null without a lesson.
  const Slide* slide() const { return slides_.empty() ? nullptr : &slides_[slide_]; }

  bool eventFilter(QObject* watched, QEvent* event) override;

 signals:
  void escaped();
  void slideChanged();

 private:
  void startLesson();
  /// `steps` is 1 or -1.
  void go(int steps);
  /// These return false at either end.
  bool walk(int steps);
  bool passBarrier(int steps);
  void showSlide(std::size_t slide, bool goesBack);

  Course& course_;
  Session& session_;
  WavefrontStepper& stepper_;
  const QWidget& window_;
  std::vector<Slide> slides_;
  std::size_t slide_ = 0;
};

}  // namespace bankscope
