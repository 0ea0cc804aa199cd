#include "figure/view.h"

#include "figure/views/basic_view.h"

namespace bankscope {
namespace {

class ScaledView final : public View {
 public:
  ScaledView(std::unique_ptr<View> view, double scale) : view_(std::move(view)), scale_(scale) {}

  QSizeF size() const override { return view_->size() * scale_; }
  double headHeight() const override { return view_->headHeight() * scale_; }
  void draw(QPainter& painter, const Theme& theme, const ViewState& state) const override {
    painter.save();
    painter.scale(scale_, scale_);
    view_->draw(painter, theme, state);
    painter.restore();
  }

  std::optional<Hit> hitAt(QPointF point) const override { return view_->hitAt(point / scale_); }
  std::optional<QRectF> rectOfLane(int lane) const override { return scaled(view_->rectOfLane(lane)); }
  std::optional<QRectF> rectOfElement(Address element) const override { return scaled(view_->rectOfElement(element)); }
  std::optional<QRectF> rectOfWavefront(int wavefront) const override {
    return scaled(view_->rectOfWavefront(wavefront));
  }
  Address elementBeside(Address element, int right, int down) const override {
    return view_->elementBeside(element, right, down);
  }
  Grid grid() const override { return view_->grid(); }

  std::optional<Camera> zoomed(QPointF about, double factor) const override {
    return view_->zoomed(about / scale_, factor);
  }
  std::optional<Camera> panned(QPointF by) const override { return view_->panned(by / scale_); }
  std::optional<Camera> showing(Address element) const override { return view_->showing(element); }

 private:
  std::optional<QRectF> scaled(std::optional<QRectF> rect) const {
    if (!rect) return std::nullopt;
    return QRectF(rect->topLeft() * scale_, rect->size() * scale_);
  }

  std::unique_ptr<View> view_;
  double scale_;
};

}  // namespace

std::unique_ptr<View> layOut(ViewKind kind, const Scene& scene, const ViewOptions& options) {
  // A widget has no size until it is shown.
  const double width = std::max(options.width, 32.0);
  const double scale = std::min(options.scale, width / narrowestLayout);
  ViewOptions unscaled = options;
  unscaled.width = width / scale;
  if (options.height) unscaled.height = std::floor(*options.height / scale);

  constexpr std::array makers{views::wavefrontsView, views::memoryView, views::arrayView, views::bitsView,
                              views::wavefrontsView};
  auto make = showsCopy(kind, scene) ? views::copyView : makers[static_cast<std::size_t>(kind)];
  if (make == views::wavefrontsView && isWorksheetOrKey(options.answerMode)) make = views::worksheetView;
  return std::make_unique<ScaledView>(make(scene, unscaled), scale);
}

}  // namespace bankscope
