#pragma once

#include <QWidget>
#include <memory>

namespace bankscope {

class Clicker;
class Course;
class LessonPanel;
class LessonText;
class Workspace;

/// Puts a lesson around the workspace: its text beside it, or its slides under it while presenting.
class Classroom : public QWidget {
  Q_OBJECT

 public:
  Classroom(Course& course, Workspace& workspace);
  ~Classroom() override;

  /// Shows a line that offers the lessons, unless the user has answered it before.
  void offerLessons();
  void setPresenting(bool presenting);
  bool isPresenting() const { return clicker_ != nullptr; }

 signals:
  /// Emitted when the presenter wants to stop.
  void escaped();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QWidget* makeOffer();
  void placeLesson();
  void showSlide();
  void fitCaption();

  Course& course_;
  Workspace& workspace_;
  QWidget* offer_;
  LessonPanel* lesson_;
  QWidget* lessonColumn_;
  LessonText* caption_;
  /// This exists only while presenting.
  std::unique_ptr<Clicker> clicker_;
};

}  // namespace bankscope
