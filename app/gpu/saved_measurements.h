#pragma once

#include <span>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "replay/replay.h"

namespace bankscope {

/// Returns the value of `replay` in the output of `measure --json`, and in each point of `sweep --measure --json`. It
/// leaves out the device, which those outputs give at the top level.
nlohmann::ordered_json replayJson(const Measurement& measurement);

/// Returns a file that holds only measurements. It has `points` like a sweep's output, but each has its own `device`.
std::string savedText(std::span<const Measurement> measurements);

/// Reads the output of `measure --json`, `sweep --measure --json` or `savedText`. Returns at least one measurement,
/// each marked as recorded. The error does not name the file.
tl::expected<std::vector<Measurement>, std::string> savedMeasurementsIn(const std::string& text);

}  // namespace bankscope
