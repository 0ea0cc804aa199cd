#include "figure/timeline/axis.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace bankscope {
namespace {

constexpr double widestSlotGap = 3;
constexpr double widestBreakGap = 30;
/// The gaps of either kind take at most this share of the width.
constexpr double shareOfGaps = 0.22;
/// Zooming in ends when a wavefront is about this wide.
constexpr double closestWavefront = 28;

}  // namespace

TimelineAxis::TimelineAxis(const Timeline& timeline, bool folded)
    : folds_(folded ? std::span(timeline.folds()) : std::span<const Fold>()),
      columns_(unfoldedColumns(folds_, timeline.columns().size())),
      wavefrontsBefore_{0} {
  const std::vector<TimelineColumn>& all = timeline.columns();
  std::vector<bool> followsBreak(all.size() + 1);
  for (const Fold& fold : folds_) followsBreak[fold.first] = followsBreak[fold.end()] = true;
  for (const TimelineRace& race : timeline.races()) {
    if (!race.needsBarrier) continue;
    followsBreak[timeline.columnOf(race.barrierBefore)] = true;
    for (const RequestId request : race.alsoBefore) followsBreak[timeline.columnOf(request)] = true;
  }
  std::uint32_t breaks = 0;
  for (Slot slot = 0; slot < size(); ++slot) {
    const ColumnId column = columns_[slot];
    const bool barrier = timeline.followsBarrier(column);
    if (barrier) barriers_.push_back(slot);
    if (slot == 0 || barrier || all[column].label != all[columns_[slot - 1]].label) labels_.push_back(slot);
    if (slot > 0 && (barrier || followsBreak[column])) ++breaks;
    breaksBefore_.push_back(breaks);
    wavefrontsBefore_.push_back(wavefrontsBefore_.back() + all[column].wavefronts);
  }
  // No request follows the last round, but the one that is drawn stands for those before it too.
  if (std::ranges::any_of(folds_, [&](const Fold& fold) {
        return fold.end() == all.size() && timeline.followsBarrier(fold.first + fold.period);
      })) {
    barriers_.push_back(size());
  }
}

void TimelineAxis::fit(double left, double right, double widestWavefront) {
  left_ = left;
  right_ = right;
  widestWavefront_ = widestWavefront;
  setCamera(camera_);
}

void TimelineAxis::setCamera(TimelineCamera camera) {
  const double room = right_ - left_;
  const double wavefronts = std::max(wavefrontsBefore_.back(), 1U);
  const double breaks = breaksBefore_.back() + 1;
  const double closest = wavefronts * closestWavefront + size() * widestSlotGap + breaks * widestBreakGap;
  camera_.zoom = std::clamp(camera.zoom, 1.0, std::max(closest / room, 1.0));
  const double whole = room * camera_.zoom;
  slotGap_ = std::min(widestSlotGap, shareOfGaps * whole / size());
  breakGap_ = std::min(widestBreakGap, shareOfGaps * whole / breaks);
  wavefront_ = std::min((whole - slotGap_ * size() - breakGap_ * breaks) / wavefronts, widestWavefront_ * camera_.zoom);
  camera_.scroll = std::clamp(camera.scroll, 0.0, std::max(length() - room, 0.0));
}

void TimelineAxis::showRoundsOf(ColumnId column) {
  rounds_.clear();
  for (const Fold& fold : folds_) {
    if (!fold.holds(column)) continue;
    const std::uint32_t round = (column - fold.first) / fold.period;
    column -= round * fold.period;
    rounds_.emplace_back(fold, round);
  }
}

std::pair<std::uint32_t, Fold> TimelineAxis::shown(const Fold& fold) const {
  std::pair<std::uint32_t, Fold> result{0, fold};
  for (const auto& [each, round] : rounds_) {
    if (each == fold) result.first = round;
    if (each.depth < fold.depth && each.holds(fold.first)) result.second.first += round * each.period;
  }
  return result;
}

ColumnId TimelineAxis::columnIn(Slot slot) const {
  ColumnId column = columns_[slot];
  for (const auto& [fold, round] : rounds_) {
    if (fold.holds(columns_[slot])) column += round * fold.period;
  }
  return column;
}

TimelineAxis::Slot TimelineAxis::slotOf(ColumnId column) const {
  for (int depth = 0; !folds_.empty() && depth <= folds_.back().depth; ++depth) {
    const auto after = std::ranges::upper_bound(folds_, std::pair(depth, column), {},
                                                [](const Fold& fold) { return std::pair(fold.depth, fold.first); });
    if (after == folds_.begin()) continue;
    if (const Fold& fold = *std::prev(after); fold.depth == depth && fold.holds(column))
      column = fold.first + (column - fold.first) % fold.period;
  }
  return static_cast<Slot>(std::ranges::lower_bound(columns_, column) - columns_.begin());
}

double TimelineAxis::startOf(Slot slot) const {
  return left_ - camera_.scroll + wavefront_ * wavefrontsBefore_[slot] + slotGap_ * slot +
         breakGap_ * (breaksBefore_[slot] + 0.5);
}

double TimelineAxis::endOf(Slot slot) const {
  return startOf(slot) + wavefront_ * (wavefrontsBefore_[slot + 1] - wavefrontsBefore_[slot]);
}

double TimelineAxis::edgeBefore(Slot slot) const {
  if (slot == 0) return left_ - camera_.scroll;
  return slot == size() ? endOf(slot - 1) + breakGap_ / 2 : (endOf(slot - 1) + startOf(slot)) / 2;
}

TimelineAxis::Slot TimelineAxis::slotAt(double x) const {
  const auto later = std::views::iota(Slot{1}, size());
  return static_cast<Slot>(std::ranges::partition_point(later, [&](Slot slot) { return edgeBefore(slot) <= x; }) -
                           later.begin());
}

void TimelineAxis::zoomAbout(double x, double factor) {
  const Slot slot = slotAt(x);
  const double within = (x - edgeBefore(slot)) / (edgeBefore(slot + 1) - edgeBefore(slot));
  setCamera({camera_.zoom * factor, 0});
  setCamera({camera_.zoom, std::lerp(edgeBefore(slot), edgeBefore(slot + 1), within) - x});
}

void TimelineAxis::bringIntoSight(Slot slot) {
  const double margin = (right_ - left_) / 8;
  if (startOf(slot) >= left_ && endOf(slot) <= right_) return;
  const double by = std::min(startOf(slot) - left_ - margin, std::max(0.0, endOf(slot) - right_ + margin));
  setCamera({camera_.zoom, camera_.scroll + by});
}

}  // namespace bankscope
