#pragma once

#include <QFrame>

class QLabel;
class QLineEdit;
class QPushButton;

namespace bankscope {

class BankBoard;
class Course;
class LessonText;

/// Asks an exercise's question in the place of the picture, and takes a number or the banks of some lanes.
class PredictionCard : public QFrame {
 public:
  explicit PredictionCard(Course& course);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void start();
  void check();
  bool asksForLanes() const;

  Course& course_;
  LessonText* question_;
  BankBoard* board_;
  QLineEdit* number_;
  QPushButton* takeBack_;
  QPushButton* check_;
  QLabel* advice_;
  QLabel* objection_;
};

}  // namespace bankscope
