#pragma once

#include <QMainWindow>
#include <memory>

#include "io/window_call.h"
#include "lessons/lesson.h"
#include "window/document/document.h"
#include "window/measuring/gpu_actions.h"
#include "window/measuring/measuring.h"
#include "window/session.h"

namespace bankscope {

class Clicker;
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
  Workspace& workspace() const { return *workspace_; }

  /// Opens a new window, which deletes itself when it closes.
  static MainWindow& openAnother(const io::WindowCall& call);

  void openLesson(const std::vector<Lesson>& course, int index);
  /// Opens an empty index expression, ready to be drawn on.
  void openBlank();
  void setPresenting(bool presenting);
  bool isPresenting() const { return clicker_ != nullptr; }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void openFirst(const io::WindowCall& call);
  void openCopy(const std::string& script);
  void openDropped(const QString& path);
  void shareTheme();
  void showTitle();

  Session session_;
  Document document_;
  Measuring measuring_{session_};
  GpuActions gpuActions_{measuring_, *this};
  std::optional<std::string> probe_;
  Workspace* workspace_ = nullptr;
  LessonsMenu* lessons_ = nullptr;
  QWidget* topBar_ = nullptr;
  /// This exists only while presenting.
  std::unique_ptr<Clicker> clicker_;
};

}  // namespace bankscope
