#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "edit/drawing.h"

namespace bankscope {

/// An integer expression of `lane`, and its value in each lane.
struct LaneFormula {
  std::string text;
  std::array<std::int64_t, warpLanes> values{};
};

/// Finds the shortest formula that gives each active lane its element. At least one lane must be active. The formula is
/// `lane * a + b` if that fits. Any other must hold fewer numbers than there are active lanes, or it would be a table
/// in disguise.
std::optional<LaneFormula> formulaFor(const Drawing& drawing);

}  // namespace bankscope
