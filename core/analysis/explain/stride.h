#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "analysis/explain/reason.h"

namespace bankscope::explaining {

/// A stride that shares a factor with the banks explains a conflict, and one that shares none explains its absence.
enum class StrideFactor : std::uint8_t { Shared, None };

/// How the stride of these lanes falls on the banks, if they have one of the wanted kind. It opens with "The" or
/// "They".
std::optional<std::string> strideSentence(const ExplainedRequest& explained, LaneMask lanes, StrideFactor wanted);

}  // namespace bankscope::explaining
