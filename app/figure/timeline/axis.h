#pragma once

#include <span>
#include <vector>

#include "analysis/timeline/timeline.h"

namespace bankscope {

/// The zoom and scroll position of a timeline.
struct TimelineCamera {
  /// At 1 the whole block is in sight.
  double zoom = 1;
  /// How much is hidden on the left.
  double scroll = 0;

  bool operator==(const TimelineCamera&) const = default;
};

/// Where the columns of a timeline stand from left to right. Each one in sight has a slot. The rounds of a fold look
/// alike, so they share their slots, and the picture stays still while the user steps through them.
class TimelineAxis {
 public:
  using Slot = std::uint32_t;

  /// The timeline must outlive the axis.
  TimelineAxis(const Timeline& timeline, bool folded);

  /// Fits the whole block between `left` and `right` at a zoom of 1.
  void fit(double left, double right, double widestWavefront);
  void setCamera(TimelineCamera camera);
  /// Makes the folds around this column show the rounds that hold it.
  void showRoundsOf(ColumnId column);

  Slot size() const { return static_cast<Slot>(columns_.size()); }
  std::span<const Fold> folds() const { return folds_; }
  /// Returns the round that a fold shows, and the fold moved into the round that is shown of the one around it.
  std::pair<std::uint32_t, Fold> shown(const Fold& fold) const;
  ColumnId columnIn(Slot slot) const;
  Slot slotOf(ColumnId column) const;
  /// The slots that follow a barrier, which may include `size()`, and those at which a label starts, in rising order.
  const std::vector<Slot>& barriers() const { return barriers_; }
  const std::vector<Slot>& labels() const { return labels_; }

  double left() const { return left_; }
  double right() const { return right_; }
  double wavefrontWidth() const { return wavefront_; }
  double length() const { return endOf(size() - 1) + breakGap_ / 2 + camera_.scroll - left_; }
  double startOf(Slot slot) const;
  double endOf(Slot slot) const;
  /// The middle of the gap before a slot, which may be the one after the last.
  double edgeBefore(Slot slot) const;
  /// Returns the slot between whose edges `x` lies, or else the first or last.
  Slot slotAt(double x) const;

  const TimelineCamera& camera() const { return camera_; }
  void zoomAbout(double x, double factor);
  void bringIntoSight(Slot slot);

 private:
  std::span<const Fold> folds_;
  /// For each slot, its column in the first rounds.
  std::vector<ColumnId> columns_;
  std::vector<std::uint32_t> wavefrontsBefore_;
  /// A break is a wider gap: at a barrier, at a missing one, or at the edge of a fold.
  std::vector<std::uint32_t> breaksBefore_;
  std::vector<Slot> barriers_;
  std::vector<Slot> labels_;
  /// The folds that do not show their first round, with the round that they do show.
  std::vector<std::pair<Fold, std::uint32_t>> rounds_;

  double left_ = 0;
  double right_ = 1;
  double widestWavefront_ = 1;
  TimelineCamera camera_;
  double wavefront_ = 1;
  double slotGap_ = 0;
  double breakGap_ = 0;
};

}  // namespace bankscope
