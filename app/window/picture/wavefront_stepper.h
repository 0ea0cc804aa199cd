#pragma once

#include <QTimer>
#include <QWidget>
#include <optional>

class QLabel;

namespace bankscope {

/// Serves a request's wavefronts one at a time: back, forward and Play. On the timeline, the same controls walk through
/// the block.
class WavefrontStepper : public QWidget {
  Q_OBJECT

 public:
  WavefrontStepper();

  /// Starts again for another request, with all its wavefronts shown.
  void reset(int wavefronts);

  /// While this is set, each step emits `walked` and serves no wavefront.
  void setWalking(bool walking);
  /// Leaves out the label, for a narrow panel.
  void setNarrow(bool narrow);

  /// How many wavefronts have been served. It is not set while all are shown at once.
  std::optional<int> served() const { return served_; }
  QAction& backAction() const { return *back_; }
  QAction& forwardAction() const { return *forward_; }
  QAction& playAction() const { return *play_; }

 signals:
  void stepped();
  /// `steps` is 1 or -1.
  void walked(int steps);

 private:
  void serve(std::optional<int> served);
  void stepBack();
  void stepForward();
  void setPlaying(bool playing);

  int wavefronts_ = 0;
  bool walking_ = false;
  bool narrow_ = false;
  std::optional<int> served_;
  QAction* back_;
  QAction* forward_;
  QAction* play_;
  QLabel* label_;
  QTimer timer_;
};

}  // namespace bankscope
