#pragma once

#include <span>

#include "profile/profile.h"

// Splits the profiler's lines into cells, and reads the numbers in those.

namespace bankscope::profiling {

using Cells = std::vector<std::string>;

/// Takes commas, or the semicolons or tabs that a spreadsheet may have saved.
Cells csvCellsOf(std::string_view line);

/// Where each run of dashes begins in a table's rule, such as "---- ------ --". Any other line gives none.
std::vector<std::size_t> columnsOfRule(std::string_view line);
/// The cells keep their spaces, since a heading may be wrapped in the middle of a word or at a space.
Cells cellsAt(std::string_view line, std::span<const std::size_t> columns);

/// Takes a number with the separators of any language: "1,240", "1.234.567", "16,38", "25.000000".
std::optional<Metric> metricIn(std::string_view number, std::string_view unit = {});

/// "(128, 128, 1)"
std::optional<Dim3> shapeIn(std::string_view text);
/// "9.0"
std::optional<Capability> capabilityIn(std::string_view text);

}  // namespace bankscope::profiling
