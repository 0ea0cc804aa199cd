#pragma once

#include <QTimer>
#include <QWidget>

#include "figure/export/animation.h"

namespace bankscope {

/// Shows a picture or plays an animation scaled to fit, or a message in its place. Only a very narrow one is shown
/// larger than its true size.
class FigurePreview : public QWidget {
 public:
  FigurePreview();

  /// If there are frames, they are played in place of the picture.
  void setPicture(const Picture& picture, std::vector<Frame> frames = {});
  void setMessage(const QString& message);

  QSize sizeHint() const override { return {760, 380}; }
  QSize minimumSizeHint() const override { return {360, 160}; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void showFrame(std::size_t frame);

  std::vector<Frame> frames_;
  std::size_t shown_ = 0;
  QTimer timer_;
  QString message_;
};

}  // namespace bankscope
