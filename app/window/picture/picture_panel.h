#pragma once

#include <QFrame>
#include <array>
#include <optional>

#include "window/session.h"
#include "window/worker.h"

class QBoxLayout;
class QLabel;
class QPushButton;
class QTabBar;

namespace bankscope {

class DrawingPanel;
class DrawingTool;
class Pane;
class RequestChooser;
class TimelineControls;
class TimelinePane;
class ViewCanvas;
class WavefrontStepper;

/// The chosen request: its verdict, its views, the timeline around it, a pinned one beside it, and the tools to draw it
/// and step through it.
class PicturePanel : public QFrame {
  Q_OBJECT

 public:
  struct Pinned {
    Scene scene;
    /// What the scene was made from, which exporting it as a figure needs.
    std::shared_ptr<const Analysis> analysis;
    std::optional<RequestChoice> request;
  };

  explicit PicturePanel(Session& session);

  QAction& drawAction() const { return *draw_; }
  QAction& pinAction() const { return *pin_; }
  WavefrontStepper& stepper() const { return *stepper_; }
  RequestChooser& chooser() const { return *chooser_; }
  const std::optional<Pinned>& pinned() const { return pinned_; }

  /// While presenting, the picture is larger and its controls are hidden.
  void setPresenting(bool presenting);

 signals:
  void drawn();
  /// Emitted when the user wants to draw on a kernel's request. `script` is an index expression that reproduces that
  /// request.
  void copyWanted(const std::string& script);
  /// Asks for the built-in lesson of this name.
  void lessonWanted(const QString& name);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QWidget* makeTabRow();
  QWidget* makeStepRow();
  std::array<ViewCanvas*, 3> canvases() const;

  bool scriptTakesDrawing() const;
  void takeScene();
  void setScene(std::optional<Scene> scene);
  void setDrawing(bool drawing);
  void setPinned(bool pinned);
  void followView();
  /// The timeline needs a request, and would give a concealed answer away.
  bool showsTimeline() const;
  void showPanes();
  void present();
  void presentPinned(const ViewOptions& options, double headingScale);
  void presentState();
  void presentPlace();
  void suggestLesson();

  Session& session_;
  QAction* draw_;
  QAction* pin_;
  QTabBar* tabs_;
  Pane* pinnedPane_;
  Pane* pane_;
  TimelinePane* pinnedTimelinePane_;
  TimelinePane* timelinePane_;
  QBoxLayout* panes_;
  DrawingTool* tool_;
  DrawingPanel* drawingPanel_;
  WavefrontStepper* stepper_;
  RequestChooser* chooser_;
  TimelineControls* timelineControls_;
  QPushButton* lesson_;
  /// While presenting, this says which request is shown.
  QLabel* place_;
  QWidget* tabRow_;
  QWidget* stepRow_;

  std::optional<Scene> scene_;
  std::optional<Pinned> pinned_;
  Focus hovered_;
  Focus selected_;
  double scale_ = 1;
  /// Runs out when an analysis has taken long enough to be noticed.
  BusyDelayTimer busyDelay_{std::chrono::milliseconds(150)};
};

}  // namespace bankscope
