#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analysis/explain/reason.h"
#include "model/lanes.h"

namespace bankscope::explaining {

/// "four", "16"
std::string spelled(int number);

/// To open a sentence about two lanes or more: "Lanes 0, 8, 16 and 24", "Lanes 0 to 7", "All 32 lanes".
std::string lanesPhrase(LaneMask lanes);

/// "bank 4", "banks 4 and 5", "banks 4 to 7"
std::string banksPhrase(int first, int count);

/// A stride that shares a factor with the banks explains a conflict, and one that shares none explains its absence.
enum class StrideFactor : std::uint8_t { Shared, None };

/// How the stride of these lanes falls on the banks, if they have one of the wanted kind. It opens with "The" or
/// "They".
std::optional<std::string> strideSentence(const ExplainedRequest& explained, LaneMask lanes, StrideFactor wanted);

}  // namespace bankscope::explaining
