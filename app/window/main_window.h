#pragma once

#include <QMainWindow>

#include "io/window_call.h"
#include "window/document/document.h"
#include "window/measuring/gpu_actions.h"
#include "window/measuring/measuring.h"
#include "window/session.h"
#include "window/teaching/course.h"

namespace bankscope {

class Classroom;
class LessonsMenu;
class Workspace;

class MainWindow : public QMainWindow {
 public:
  /// Opens the call's file or text. Without either, it opens what an earlier run left unsaved, or else an example.
  explicit MainWindow(const io::WindowCall& call = {});
  ~MainWindow() override;

  Session& session() { return session_; }
  Document& document() { return document_; }
  Measuring& measuring() { return measuring_; }
  GpuActions& gpuActions() { return gpuActions_; }
  Course& course() { return course_; }
  Workspace& workspace() const { return *workspace_; }

  /// Opens a new window, which deletes itself when it closes.
  static MainWindow& openAnother(const io::WindowCall& call);

  /// Closes one window after another, until the user would rather keep one's unsaved text.
  static void quit();

  /// Opens a folder of lessons, measurements, or any other file, as its name suggests.
  void openDropped(const QString& path);
  void rememberLayout();
  /// Opens an empty index expression, ready to be drawn on.
  void openBlank();
  void setPresenting(bool presenting);
  bool isPresenting() const;

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  static std::vector<MainWindow*> all();
  void openFirst(const io::WindowCall& call);
  void openCopy(const std::string& script);
  void openLessonApart(const QString& name);
  void closeThen(const Document::Then& then);
  void shareTheme();
  void showTitle();

  Session session_;
  Document document_;
  Measuring measuring_{session_};
  GpuActions gpuActions_{measuring_, *this};
  Course course_;
  std::optional<std::string> probe_;
  Workspace* workspace_ = nullptr;
  LessonsMenu* lessons_ = nullptr;
  QWidget* topBar_ = nullptr;
  Classroom* classroom_ = nullptr;
  /// Set once the user has said what to do with unsaved text.
  bool mayClose_ = false;
};

}  // namespace bankscope
