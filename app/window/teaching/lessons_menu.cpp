#include "window/teaching/lessons_menu.h"

#include <QDir>

#include "lessons/catalogue.h"
#include "window/chrome/menus.h"
#include "window/chrome/plain_text.h"
#include "window/chrome/widgets.h"
#include "window/document/native_path.h"
#include "window/platform/files.h"
#include "window/preferences.h"
#include "window/teaching/course.h"
#include "window/teaching/progress.h"

namespace bankscope {

LessonsMenu::LessonsMenu(Course& course, QWidget* window) : QMenu("&Lessons", window), course_(course) {
  fillOnOpening(*this, [this](QMenu& /*menu*/) { fill(); });
}

void LessonsMenu::fill() {
  addCourse(*this, builtInLessons());
  addSeparator();
  addCourse(*addMenu("Exercises"), builtInExercises());
  for (const std::vector<Lesson>& own : course_.ownCourses())
    addCourse(*addMenu(plainMenuText(QDir(qtPath(own.front().folder.string())).dirName())), own);
  addAction("Open a Folder of Lessons…", this, [this] {
    platform::chooseFolderToOpen(parentWidget(), {"Open a Folder of Lessons", preferences::lessonFolder()},
                                 [this](const QString& folder) { openFolder(folder); });
  });
}

void LessonsMenu::addCourse(QMenu& menu, const std::vector<Lesson>& lessons) {
  const auto shared = std::make_shared<const std::vector<Lesson>>(lessons);
  for (int index = 0; index < std::ssize(lessons); ++index) {
    const Lesson& lesson = lessons[index];
    menu.addAction(QString::number(lesson.number) + ". " + plainMenuText(qtText(lesson.title)) +
                       (progress::isDone(lesson) ? "\t✓" : ""),
                   this, [this, shared, index] { course_.open(*shared, index); });
  }
}

void LessonsMenu::openFolder(const QString& folder) {
  const Catalogue catalogue = catalogueIn(nativePath(folder));
  QStringList problems;
  for (const std::string& problem : catalogue.problems) problems << qtText(problem);
  if (!problems.isEmpty())
    showError(parentWidget(), "These could not be read as lessons:", problems.mid(0, 12).join('\n'));
  if (catalogue.lessons.empty()) return;
  preferences::setLessonFolder(folder);
  course_.open(catalogue.lessons, 0);
}

}  // namespace bankscope
