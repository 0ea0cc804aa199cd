#include "figure/views/wavefronts_layout.h"

#include <cmath>

namespace bankscope::views {
namespace {

/// One way to share the height between the lanes, the links and the rows.
struct Density {
  double chip = 0;
  double links = 0;
  double lowestPitch = 0;
};

/// These are tried in order, the roomiest first. In the last three the rows are plain bars, too short for digits.
constexpr std::array densities{Density{26, 112, 31}, Density{26, 76, 26}, Density{24, 56, 18}, Density{20, 40, 12},
                               Density{17, 26, 9},   Density{20, 40, 5},  Density{17, 26, 4},  Density{15, 18, 3}};
/// If it must scroll anyway, it may as well be easy to read.
constexpr Density scrolling{22, 56, 16};
constexpr double longestLinks = 112;
constexpr double withoutLinks = 8;
constexpr Density compact{.lowestPitch = 2};

struct Arranger {
  const Scene& scene;
  const ViewOptions& options;
  const WarpColumns& columns;

  double widestPitch() const { return std::floor(std::clamp(columns.lanes.pitch + 4, 24.0, 38.0)); }

  /// A narrow figure of many wavefronts with a few lanes each would be a tall grid with next to nothing in it.
  bool squeezes() const {
    return !options.height && isNarrow(options.width) && options.answerMode == AnswerMode::Shown &&
           scene.cost.wavefronts >= 16 && scene.schedule.rules.passes == 1 && !scene.schedule.rules.staggered;
  }

  WavefrontsLayout arrange(double chip, double links, double pitch) const {
    WavefrontsLayout layout{.header = {columns.banks, ringRoom, 15}};
    if (!options.compact) {
      layout.spanned = scene.schedule.phases.size() > 1 && scene.schedule.rules.parts == 1 && chip >= 24;
      layout.linked = options.links;
      chip = std::min(chip, std::floor(columns.lanes.pitch + 3));
      layout.lanes.emplace(scene, options.answerMode, columns.lanes, ringRoom + (layout.spanned ? spanHeight : 0),
                           chip);
      layout.header = {columns.banks, layout.lanes->bottom() + (layout.linked ? links : withoutLinks), chip};
    }
    const bool captioned = !columns.roomy;
    // The label of a first row that is only a bar reaches above it.
    const double leastGap = pitch > 2 && pitch < lowestLabelled ? 7 : 3;
    layout.rows = rowsOf(scene, pitch, captioned, squeezes());
    layout.rows.moveDown(layout.header.bottom() + (captioned ? 2 : std::max(leastGap, 2 * rowGapFor(pitch))));
    return layout;
  }

  /// Returns the layout with the tallest rows that fit, and gives any height left over to the links.
  std::optional<WavefrontsLayout> within(double room, const Density& density) const {
    const auto spareAt = [&](int pitch) { return room - arrange(density.chip, density.links, pitch).rows.bottom(); };
    int pitch = static_cast<int>(std::min(density.lowestPitch, widestPitch()));
    if (spareAt(pitch) < 0) return std::nullopt;
    while (pitch < widestPitch() && spareAt(pitch + 1) >= 0) ++pitch;
    return arrange(density.chip, std::min(density.links + std::floor(spareAt(pitch)), longestLinks), pitch);
  }

  WavefrontsLayout fitted(double room) const {
    for (const Density& density : options.compact ? std::span(&compact, 1) : std::span<const Density>(densities)) {
      if (std::optional<WavefrontsLayout> layout = within(room, density)) return std::move(*layout);
    }
    const Density& last = options.compact ? compact : scrolling;
    return arrange(last.chip, last.links, last.lowestPitch);
  }

  WavefrontsLayout unconfined() const {
    const double rowsHeight = options.width * 0.45;
    const double legible = std::max(std::min(15.0, std::floor(columns.lanes.pitch) - 2), options.smallestText + 2);
    const double pitch =
        std::clamp(std::floor(rowsHeight / std::max(scene.cost.wavefronts, 1)), legible, widestPitch());
    return arrange(densities.front().chip, std::min(std::floor(options.width * 0.1), longestLinks), pitch);
  }
};

}  // namespace

WavefrontsLayout wavefrontsLayoutOf(const Scene& scene, const ViewOptions& options, const WarpColumns& columns,
                                    std::optional<double> room) {
  const Arranger arranger{scene, options, columns};
  return room ? arranger.fitted(*room) : arranger.unconfined();
}

}  // namespace bankscope::views
