#include "figure/export/palette.h"

#include <algorithm>
#include <limits>

namespace bankscope {
namespace {

/// The commonest colours are the fills and the inks, and are kept exactly.
constexpr std::size_t keptColours = 32;

struct Shade {
  QRgb colour = 0;
  std::int64_t dots = 0;
  /// The squared distance to the nearest colour that has been chosen.
  std::int64_t distance = std::numeric_limits<int>::max();

  std::int64_t error() const { return dots * distance; }
};

/// The eye tells greens apart best.
int distanceBetween(QRgb a, QRgb b) {
  const auto squared = [](int difference) { return difference * difference; };
  return 3 * squared(qRed(a) - qRed(b)) + 4 * squared(qGreen(a) - qGreen(b)) + 2 * squared(qBlue(a) - qBlue(b));
}

}  // namespace

Palette::Palette(const ColourCounts& counts, std::size_t most) {
  std::vector<Shade> shades;
  for (const auto& [colour, dots] : counts) shades.push_back({colour, dots});
  std::ranges::sort(shades, {}, [](const Shade& shade) { return std::pair(-shade.dots, shade.colour); });
  while (colours_.size() < std::min(most, shades.size())) {
    // The rest are the edges of shapes and letters. Each new colour goes where the picture is most wrong.
    const QRgb chosen = colours_.size() < keptColours ? shades[colours_.size()].colour
                                                      : std::ranges::max(shades, {}, &Shade::error).colour;
    for (Shade& shade : shades) {
      if (const int distance = distanceBetween(shade.colour, chosen); distance < shade.distance) {
        shade.distance = distance;
        indices_[shade.colour] = colours_.size();
      }
    }
    colours_.push_back(chosen);
  }
}

}  // namespace bankscope
