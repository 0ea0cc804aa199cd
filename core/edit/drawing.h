#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "edit/text_edit.h"
#include "script/outline.h"

namespace bankscope {

/// The element that each lane accesses. An inactive lane has none.
using Drawing = std::array<std::optional<std::uint32_t>, warpLanes>;

/// Converts a request's addresses to indices of elements of its own width, counted from address 0.
Drawing drawingOf(const Request& request);

/// Returns the simplest index expression that gives exactly these lanes, such as "lane % 8 * 33 + lane / 8" or "if
/// (lane < 16) lane * 2". If no formula fits, it is a table.
std::string expressionFor(const Drawing& drawing);

/// Rewrites an index expression, keeping what stands above it and any `a[...] = 0` around it. A block too small for the
/// drawing grows to a warp. A fragment or a kernel gets no edits.
Edits writeDrawing(std::string_view text, const Outline& outline, const Drawing& drawing, Dim3 block);

/// Places the inactive lanes by the simplest rule that the active ones follow. A lane that the rule would put below
/// element 0 stays off. Returns nothing if the lanes follow no rule, or if no lane is left to place.
std::optional<Drawing> continued(const Drawing& drawing);

/// Writes a new script, an index expression, whose one warp issues exactly this request on this GPU.
std::string scriptFor(const Request& request, const Arch& arch);

}  // namespace bankscope
