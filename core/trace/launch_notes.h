#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "trace/trace.h"

// What both readers say and decide about a launch, so that they agree.

namespace bankscope {

/// A shape or an index as a setting takes it: "256", "32, 8". `unit` is what a dimension that is left out means.
std::string settingText(Dim3 shape, std::uint32_t unit = 1);

Diagnostic noteOnGuessedBlock(Dim3 block, Location kernel);
Diagnostic noteOnLaunchBounds(Dim3 block, Location kernel);

/// The index of the grid's last block, unless that is the one that was run, or the block's shape is a guess.
std::optional<Dim3> otherLastBlockOf(const Launch& launch);

/// Ends the message of a limit that cuts a run short.
inline constexpr std::string_view countedSoFar = " (the counts and bugs are those up to here)";

}  // namespace bankscope
