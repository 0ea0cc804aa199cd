#pragma once

#include <QMenu>

#include "lessons/lesson.h"

namespace bankscope {

class Course;

/// The built-in lessons and exercises, and those of a teacher's own folder. Those that are done have a tick.
class LessonsMenu : public QMenu {
 public:
  LessonsMenu(Course& course, QWidget* window);

  /// Reports any files that are not valid lessons, and opens the first one that is.
  void openFolder(const QString& folder);

 private:
  void fill();
  void addCourse(QMenu& menu, const std::vector<Lesson>& lessons);

  Course& course_;
};

}  // namespace bankscope
