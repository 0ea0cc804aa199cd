#pragma once

#include <QRgb>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace bankscope {

/// How many dots have each colour.
using ColourCounts = std::unordered_map<QRgb, std::int64_t>;

/// A few colours that stand for all those of a figure. Qt's own reduction falls back on a fixed cube of colours, which
/// tints flat fills and speckles text.
class Palette {
 public:
  /// There must be a colour. `most` is at most 256.
  Palette(const ColourCounts& counts, std::size_t most);

  const std::vector<QRgb>& colours() const { return colours_; }
  /// Returns the place of the nearest colour to one of those that were counted.
  std::uint8_t indexOf(QRgb colour) const { return indices_.at(colour); }

 private:
  std::vector<QRgb> colours_;
  std::unordered_map<QRgb, std::uint8_t> indices_;
};

}  // namespace bankscope
