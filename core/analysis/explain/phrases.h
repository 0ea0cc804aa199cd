#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analysis/explain/reason.h"
#include "model/lanes.h"

// The phrases and sentences that the explanations of conflicts and of conflict-free requests share.

namespace bankscope::explaining {

/// Spells out a number below ten, and gives others in digits: "four", "16".
std::string spelled(int number);

/// Names two or more lanes at the start of a sentence: "Lanes 0, 8, 16 and 24", "Lanes 0 to 7", "All 32 lanes".
std::string lanesPhrase(LaneMask lanes);

/// "bank 4", "banks 4 and 5", "banks 4 to 7"
std::string banksPhrase(int first, int count);

/// A stride that shares a factor with the banks explains a conflict, and one that shares none explains its absence.
enum class StrideFactor : std::uint8_t { Shared, None };

/// Says how the stride of these lanes falls on the banks, if they have a stride of the wanted kind. The sentence always
/// opens with "The" or "They", so that a caller can lower its first letter.
std::optional<std::string> strideSentence(const ExplainedRequest& explained, LaneMask lanes, StrideFactor wanted);

}  // namespace bankscope::explaining
