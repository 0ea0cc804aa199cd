#pragma once

#include "figure/views/columns.h"
#include "figure/views/legend.h"

namespace bankscope::views {

/// What the four views share. Each is laid out and drawn at a scale of 1, and has nothing that it does not override.
class BasicView : public View {
 public:
  BasicView(Scene scene, ViewOptions options) : scene_(std::move(scene)), options_(std::move(options)) {}
  /// Layouts point into the scene.
  BasicView(const BasicView&) = delete;
  BasicView& operator=(const BasicView&) = delete;

  void draw(QPainter& painter, const Theme& theme, const ViewState& state) const final;

  std::optional<QRectF> rectOfLane(int /*lane*/) const override { return std::nullopt; }
  std::optional<QRectF> rectOfBank(int /*bank*/) const override { return std::nullopt; }
  std::optional<QRectF> rectOfElement(Address /*element*/) const override { return std::nullopt; }
  std::optional<QRectF> rectOfWavefront(int /*wavefront*/) const override { return std::nullopt; }
  Address elementBeside(Address element, int /*right*/, int /*down*/) const override { return element; }
  Grid grid() const override { return {}; }
  std::optional<Camera> zoomed(QPointF /*about*/, double /*factor*/) const override { return std::nullopt; }
  std::optional<Camera> panned(QPointF /*by*/) const override { return std::nullopt; }
  std::optional<Camera> showing(Address /*element*/) const override { return std::nullopt; }

 protected:
  virtual void paint(Canvas& canvas, const Looks& looks, const ViewState& state) const = 0;

  const Scene& scene() const { return scene_; }
  const ViewOptions& options() const { return options_; }
  bool answered() const { return tellsAnswer(options_.reveal); }
  /// The legend of these entries and the request's caption, or an empty one if none is wanted.
  Legend legendOf(std::vector<LegendEntry> entries, double indent) const;

  /// A cell of memory with these lanes on it.
  static Hit cellHit(LaneMask lanes, Address element);

 private:
  std::optional<QRectF> rectOfCursor(const Focus& cursor) const;

  Scene scene_;
  ViewOptions options_;
};

std::unique_ptr<View> wavefrontsView(const Scene& scene, const ViewOptions& options);
std::unique_ptr<View> memoryView(const Scene& scene, const ViewOptions& options);
std::unique_ptr<View> arrayView(const Scene& scene, const ViewOptions& options);
std::unique_ptr<View> bitsView(const Scene& scene, const ViewOptions& options);

}  // namespace bankscope::views
