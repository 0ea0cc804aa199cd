#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "edit/text_edit.h"
#include "script/outline.h"

namespace bankscope {

/// The element that each lane takes; none for an inactive lane.
using Drawing = std::array<std::optional<std::uint32_t>, warpLanes>;

/// A request's lanes, in elements of its own width counted from address 0.
Drawing drawingOf(const Request& request);

/// The simplest last line that gives exactly these lanes: "lane % 8 * 33 + lane / 8", "if (lane < 16) lane * 2", or
/// else a table.
std::string expressionFor(const Drawing& drawing);

/// Rewrites an index expression, keeping what stands above it and any `a[...] = 0` around it. A block too small for
/// the drawing grows to a warp. No edits for a fragment or a kernel.
Edits writeDrawing(std::string_view text, const Outline& outline, const Drawing& drawing, Dim3 block);

/// Places the inactive lanes by the simplest rule that the active ones follow; a lane that the rule would put below
/// element 0 stays off. None if they follow no rule, or no lane is left to place.
std::optional<Drawing> continued(const Drawing& drawing);

/// A new index expression whose one warp issues this very request on this GPU.
std::string scriptFor(const Request& request, const Arch& arch);

}  // namespace bankscope
