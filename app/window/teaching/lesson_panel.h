#pragma once

#include <QFrame>

class QBoxLayout;
class QLabel;
class QPushButton;

namespace bankscope {

class Course;
class LessonText;

/// Shows the open lesson's text, and the goals of a repair. Hints and the answer stay hidden until they are asked for.
class LessonPanel : public QFrame {
 public:
  explicit LessonPanel(Course& course);

 private:
  void showLesson();
  void typeset();
  /// Scrolls to what has just been added to the text.
  void showNews();
  void showGoals();
  void follow(const QUrl& link);

  Course& course_;
  LessonText* text_;
  QWidget* goals_;
  QPushButton* previous_;
  QPushButton* next_;
  QLabel* position_;
};

}  // namespace bankscope
