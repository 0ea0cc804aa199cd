#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "replay/replay.h"

// Measurements in words, for the window, figures and the terminal alike.

namespace bankscope {

inline constexpr std::string_view replayCaveat =
    "This replays the script's shared accesses alone. It is not the kernel's run time.";

inline constexpr std::string_view estimateCaveat =
    "An estimate is replayed as it was counted: one round of a compare-and-swap loop, or a copy out of the L1 cache.";

inline constexpr std::string_view sourcelessCaveat =
    "The copies were timed out of the L1 cache, as release 1.0 does, and not from their real global addresses.";

/// "line 10: load tile[tx][y]"
std::string siteName(const Trace& trace, SiteId site);

/// "4.00", "32.0", "1,024"
std::string measuredNumber(double cycles);

/// "measured on NVIDIA H100 80GB HBM3", or "recorded on" it.
std::string provenanceOf(const Provenance& provenance);

/// "The GPU agrees."
std::string verdictOf(const Comparison& comparison);

/// The same for a whole script: "The GPU agrees at all 3 sites."
std::string verdictOf(const Replay& replay);

/// "Latency: 6 cycles more than a conflict-free load; measured +6.0."
std::string latencySentence(double predicted, std::optional<double> measured);

/// If the script is for another GPU than this one, says so.
std::optional<std::string> mismatchSentence(const Arch& arch, const Device& device);

}  // namespace bankscope
