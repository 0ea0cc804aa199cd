#pragma once

#include <memory>
#include <optional>

#include "figure/heading.h"
#include "figure/timeline/array_map.h"
#include "figure/timeline/warp_rows.h"
#include "figure/views/legend.h"

namespace bankscope {

struct TimelineOptions {
  double width = 1130;
  /// If this is not set, the view is as tall as looks best.
  std::optional<double> height;
  /// As in `ViewOptions`.
  double smallestText = 0;
  bool legend = true;
  bool folded = true;
  /// A wavefront is drawn no wider than this until the user zooms. Two timelines can share one scale by it.
  double widestWavefront = 36;

  bool operator==(const TimelineOptions&) const = default;
};

/// Returns the timeline of one reading of an analysis, which it keeps alive. That reading must have a request.
std::shared_ptr<const Timeline> timelineOf(const std::shared_ptr<const Analysis>& analysis, ReadingKind reading);

Heading headingOf(const Timeline& timeline);

/// The whole block, laid out: folds and loop values on top, a row for each warp, and below them what the chosen
/// request's interval does to each array. Unlike a `View` it is kept and changed, because a block may be large.
class TimelineView {
 public:
  TimelineView(std::shared_ptr<const Timeline> timeline, RequestId chosen, const TimelineOptions& options);
  /// A view cannot be copied, because its maps point into its own values.
  TimelineView(const TimelineView&) = delete;
  TimelineView& operator=(const TimelineView&) = delete;

  const std::shared_ptr<const Timeline>& timeline() const { return timeline_; }
  RequestId chosen() const { return chosen_; }
  const StoresRead& storesRead() const { return stores_; }
  /// The race that is drawn in full: one of the chosen request's, or else the first. It may be null.
  const TimelineRace* race() const;
  /// The axis has the camera.
  TimelineAxis& axis() { return axis_; }
  const TimelineAxis& axis() const { return axis_; }
  WarpRows rows() const { return {*timeline_, axis_, rowsTop_, pitch_}; }
  QSizeF size() const { return {options_.width, legendTop_ + legend_.height()}; }

  void setOptions(const TimelineOptions& options);
  /// Also brings the request into sight.
  void choose(RequestId request);

  void draw(QPainter& painter, const Theme& theme, std::optional<RequestId> hovered = {}) const;
  /// It is plain text, and empty where there is nothing to say.
  QString tooltipAt(QPointF point) const;
  QString altText() const;

 private:
  void takeChoice(RequestId request);
  void arrange();
  void arrangeMaps();
  std::vector<views::LegendEntry> legendEntries() const;
  QString mapsTitle() const;

  void drawFolds(Canvas& canvas) const;
  void drawLabels(Canvas& canvas) const;
  void drawStores(Canvas& canvas) const;
  void drawRace(Canvas& canvas, const TimelineRace& race) const;
  void drawScrollMark(Canvas& canvas) const;
  void drawMaps(Canvas& canvas) const;

  std::shared_ptr<const Timeline> timeline_;
  TimelineOptions options_;
  TimelineAxis axis_;
  RequestId chosen_ = 0;
  std::optional<std::uint32_t> interval_;
  std::vector<ArrayUse> uses_;
  StoresRead stores_;
  QString storesSentence_;

  double rowsTop_ = 0;
  double pitch_ = 0;
  double noteTop_ = 0;
  /// The maps and their title are left out if this room is empty.
  QRectF mapsRoom_;
  std::vector<ArrayMap> maps_;
  double legendTop_ = 0;
  views::Legend legend_;
};

}  // namespace bankscope
