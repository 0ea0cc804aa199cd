#pragma once

#include <optional>
#include <string>

#include "trace/trace.h"

namespace bankscope {

/// The first rule that a trace breaks, if it breaks one. All that reads a trace may rely on these:
///
/// - Every index is within its list, and a call, a loop's iteration or a premise comes after the one around it.
/// - A location's bytes lie within its file, and a location with no file has neither line nor bytes.
/// - An array's elements have a size.
/// - Every pattern has an active lane, and the launch's GPU can issue it.
/// - A request has its site's operation and width, and comes from one of the block's warps.
/// - Requests come interval by interval, and within an interval warp by warp. A warp's count of the warp barriers that
///   it has passed never falls.
std::optional<std::string> whyInvalid(const Trace& trace);

}  // namespace bankscope
