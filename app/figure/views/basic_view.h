#pragma once

#include "figure/views/columns.h"
#include "figure/views/legend.h"

namespace bankscope::views {

/// What the views share: a strip of lanes on top, a legend below, and the rings around an element. Each is laid
/// out and drawn at a scale of 1.
class BasicView : public View {
 public:
  BasicView(Scene scene, ViewOptions options) : scene_(std::move(scene)), options_(std::move(options)) {}
  /// A view cannot be copied, because its layout points into its own scene.
  BasicView(const BasicView&) = delete;
  BasicView& operator=(const BasicView&) = delete;

  QSizeF size() const final { return {options_.width, bodyBottom() + legend_.height()}; }
  void draw(QPainter& painter, const Theme& theme, const ViewState& state) const final;
  std::optional<Hit> hitAt(QPointF point) const final;
  std::optional<QRectF> rectOfLane(int lane) const final;

  double headHeight() const override { return 0; }
  std::optional<QRectF> rectOfElement(Address /*element*/) const override { return std::nullopt; }
  std::optional<QRectF> rectOfWavefront(int /*wavefront*/) const override { return std::nullopt; }
  Address elementBeside(Address element, int /*right*/, int /*down*/) const override { return element; }
  Grid grid() const override { return {}; }
  std::optional<Camera> zoomed(QPointF /*about*/, double /*factor*/) const override { return std::nullopt; }
  std::optional<Camera> panned(QPointF /*by*/) const override { return std::nullopt; }
  std::optional<Camera> showing(Address /*element*/) const override { return std::nullopt; }

 protected:
  /// The body is all that lies between the strip and the legend.
  virtual double bodyBottom() const = 0;
  virtual void paintBody(Canvas& canvas, const Highlighting& highlighting, const ViewState& state) const = 0;
  virtual std::optional<Hit> hitInBody(QPointF point) const = 0;

  const Scene& scene() const { return scene_; }
  const ViewOptions& options() const { return options_; }
  bool answered() const { return showsAnswer(options_.answerMode); }

  /// Adds the strip of lanes, and returns the y of its bottom.
  double setLanes(const LaneStrip& lanes) { return lanes_.emplace(lanes).bottom(); }
  /// Adds a legend with these entries and the request's caption, unless the options leave it out. Returns its height.
  double setLegend(std::vector<LegendEntry> entries, double indent);
  /// Takes the legend away again, and returns its height, which is then 0.
  double dropLegend() { return (legend_ = {}).height(); }

  /// Returns the hit for a cell of memory that these lanes access.
  static Hit cellHit(LaneMask lanes, Address element);

 private:
  Scene scene_;
  ViewOptions options_;
  std::optional<LaneStrip> lanes_;
  Legend legend_;
};

std::unique_ptr<View> wavefrontsView(const Scene& scene, const ViewOptions& options);
std::unique_ptr<View> worksheetView(const Scene& scene, const ViewOptions& options);
std::unique_ptr<View> copyView(const Scene& scene, const ViewOptions& options);
std::unique_ptr<View> memoryView(const Scene& scene, const ViewOptions& options);
std::unique_ptr<View> arrayView(const Scene& scene, const ViewOptions& options);
std::unique_ptr<View> bitsView(const Scene& scene, const ViewOptions& options);

}  // namespace bankscope::views
