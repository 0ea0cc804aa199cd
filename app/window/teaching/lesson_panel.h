#pragma once

#include <QWidget>
#include <vector>

#include "lessons/lesson.h"
#include "window/session.h"

class QLabel;
class QPushButton;
class QTextBrowser;

namespace bankscope {

/// Shows a lesson's text. Its links change the script, and its answer stays hidden until the user asks for it.
class LessonPanel : public QWidget {
  Q_OBJECT

 public:
  explicit LessonPanel(Session& session);

  void showLesson(std::vector<Lesson> course, int index);

 signals:
  void scriptReplaced();
  /// Emitted when the user clicks Previous or Next.
  void lessonWanted(const std::vector<bankscope::Lesson>& course, int index);

 private:
  void typeset();
  void follow(const QUrl& link);

  Session& session_;
  QTextBrowser* browser_;
  QPushButton* previous_;
  QPushButton* next_;
  QLabel* position_;
  QLabel* totals_;
  std::vector<Lesson> course_;
  int index_ = 0;
  bool answerShown_ = false;
  Worker worker_;
};

}  // namespace bankscope
