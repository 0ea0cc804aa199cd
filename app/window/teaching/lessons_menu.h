#pragma once

#include <QMenu>

#include "lessons/lesson.h"

namespace bankscope {

/// The built-in lessons, and those of a teacher's own folder.
class LessonsMenu : public QMenu {
  Q_OBJECT

 public:
  explicit LessonsMenu(QWidget* window);

  /// Reports any files that are not valid lessons, and emits `lessonWanted` for the first one that is.
  void openFolder(const QString& folder);

 signals:
  void lessonWanted(const std::vector<bankscope::Lesson>& course, int index);

 private:
  void fill();
  void addCourse(QMenu& menu, const std::vector<Lesson>& course);
};

}  // namespace bankscope
