#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "edit/drawing.h"

namespace bankscope {

/// An integer expression of `lane`, and what it gives.
struct LaneFormula {
  std::string text;
  std::array<std::int64_t, warpLanes> values{};
};

/// The shortest formula that gives each active lane its element, of which there is at least one. It is `lane * a + b`
/// where that fits; any other must hold fewer numbers than there are lanes, or it would be a table in disguise.
std::optional<LaneFormula> formulaFor(const Drawing& drawing);

}  // namespace bankscope
