#pragma once

#include <QWidget>
#include <array>

class QBoxLayout;
class QFrame;
class QLabel;

namespace bankscope {

class GpuActions;
class Measuring;

/// The two charts: this request's cycles, and a sweep or every site's agreement. Above them it says why the GPU did
/// not run. Where they are too narrow side by side, one goes under the other and they scroll.
class ChartsPanel : public QWidget {
 public:
  ChartsPanel(Measuring& measuring, GpuActions& actions);

  /// On a tab the charts have no frames of their own.
  void setFramed(bool framed);

  QSize sizeHint() const override { return {1100, 270}; }
  QSize minimumSizeHint() const override;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QFrame* makeFaultBanner(GpuActions& actions);
  void showFault();
  void showCards();

  Measuring& measuring_;
  std::array<QFrame*, 2> cards_;
  QBoxLayout* cardRow_;
  QLabel* faultTitle_;
  QLabel* faultText_;
  QFrame* fault_;
};

}  // namespace bankscope
