#pragma once

#include <QFrame>

#include "window/session.h"

class QTabBar;

namespace bankscope {

class LessonPanel;
class ProblemList;

/// The tabs under the editor: accesses and their fixes, problems, generations, and the lesson if one is open.
class DetailsPanel : public QFrame {
 public:
  DetailsPanel(Session& session, QWidget* accesses, QWidget* fixes);

  ProblemList& problems() const { return *problems_; }
  LessonPanel& lesson() const { return *lesson_; }
  /// Shows and selects the Lesson tab, which stays until another document is loaded.
  void showLessonTab();

 private:
  QTabBar* tabs_;
  ProblemList* problems_;
  LessonPanel* lesson_;
};

}  // namespace bankscope
