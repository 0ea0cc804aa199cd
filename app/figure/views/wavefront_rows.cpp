#include "figure/views/wavefront_rows.h"

#include <cmath>

#include "figure/lanes.h"
#include "figure/views/columns.h"

namespace bankscope::views {
namespace {

constexpr double labelLeading = 11.5;
constexpr double sparseLeading = 16;
constexpr std::size_t fewestSqueezed = 8;
constexpr std::size_t rowsKeptWhole = 3;
constexpr double squeezedPitch = 3;

QStringList namesOf(const Schedule& schedule, std::size_t index) {
  if (schedule.phases.size() == 1) return {};
  const Phase& phase = schedule.phases[index];
  QStringList names{QStringLiteral("phase %1").arg(index + 1), namedLanes(phase.lanes)};
  if (schedule.rules.parts > 1) names << QStringLiteral("bytes %1–%2").arg(4 * phase.part).arg(4 * phase.part + 3);
  return names;
}

double pitchOf(const Wavefront& wavefront, const PhaseRules& rules, double pitch) {
  // Two quarter-warps share the row, one above the other.
  if (rules.staggered) return 2 * std::min(pitch, 20.0);
  if (wavefront.repeat) return pitch < 16 ? std::ceil(pitch / 2) : pitch;
  // The lanes of a broadcast are written one under the other.
  qsizetype longest = 0;
  for (const Delivery& delivery : wavefront.deliveries) {
    if (delivery.banks == 1 && laneCount(delivery.lanes) > 1)
      longest = std::max(longest, laneList(delivery.lanes).size());
  }
  if (longest == 0 || pitch < 18) return pitch;
  return std::max(pitch, std::min(longest > 5 ? 54.0 : 30.0, 2 * pitch + 2));
}

/// Labels every row if there is room, and otherwise the first and then every fourth, eighth and so on.
void chooseLabels(std::vector<WavefrontRow>& rows) {
  const auto distance = [&](std::size_t a, std::size_t b) {
    return (rows[b].top + rows[b].bottom() - rows[a].top - rows[a].bottom()) / 2;
  };
  std::size_t every = 1;
  for (std::size_t row = 0; row + every < rows.size(); ++row) {
    while (row + every < rows.size() && distance(row, row + every) < (every == 1 ? labelLeading : sparseLeading)) {
      every = std::max<std::size_t>(2 * every, 4);
    }
  }
  for (std::size_t row = 1; row < rows.size(); ++row) {
    rows[row].labelled = (row + 1) % every == 0 && distance(0, row) >= labelLeading;
  }
}

}  // namespace

void WavefrontRows::moveDown(double by) {
  for (WavefrontRow& row : rows) row.top += by;
  for (PhaseGroup& group : groups) {
    group.top += by;
    group.bottom += by;
  }
}

WavefrontRows rowsOf(const Scene& scene, double pitch, bool captioned, bool squeezing) {
  const Schedule& schedule = scene.schedule;
  const double gap = rowGapFor(pitch);
  WavefrontRows result{.pitch = pitch};
  double y = 0;
  for (const Phase& phase : schedule.phases) {
    if (captioned) y += captionHeight;
    PhaseGroup group{.names = namesOf(schedule, result.groups.size()),
                     .firstRow = result.rows.size(),
                     .rows = phase.wavefronts.size(),
                     .top = y};
    for (const Wavefront& wavefront : phase.wavefronts) {
      const std::size_t index = result.rows.size() - group.firstRow;
      const bool squeezed =
          squeezing && group.rows >= fewestSqueezed && index >= rowsKeptWhole && index + 1 < group.rows;
      const double step = squeezed ? squeezedPitch : pitchOf(wavefront, schedule.rules, pitch);
      const bool conflict = wavefront.repeat ? result.rows.back().conflict : wavefront.conflict;
      result.rows.push_back({.wavefront = &wavefront,
                             .conflict = conflict,
                             .top = y,
                             .height = step - (squeezed ? 1 : gap),
                             .squeezed = squeezed});
      y += step;
    }
    // The phase's number may be left out, but there must be room for its lanes and bytes.
    const double namesHeight = captioned ? 0 : (group.names.size() - 1) * WavefrontRows::nameLeading;
    const double emptyHeight = phase.wavefronts.empty() ? std::clamp(pitch - gap, 14.0, 26.0) : 0;
    group.bottom = std::max({y - gap, group.top + namesHeight, group.top + emptyHeight});
    y = group.bottom + (captioned ? gap : std::max(4.0, 2 * gap + 1));
    result.groups.push_back(group);
  }
  if (std::ranges::any_of(result.rows, &WavefrontRow::squeezed)) {
    for (WavefrontRow& row : result.rows) row.labelled = !row.squeezed;
  } else {
    chooseLabels(result.rows);
  }
  return result;
}

}  // namespace bankscope::views
