#pragma once

#include <span>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "replay/replay.h"

namespace bankscope {

/// The `replay` of `measure --json`, and of each point of `sweep --measure --json`. Their `device` stands at the top.
nlohmann::ordered_json replayJson(const Measurement& measurement);

/// A file of measurements alone: `points` as in a sweep's output, but each with a `device` of its own.
std::string savedText(std::span<const Measurement> measurements);

/// The measurements in any of those three, at least one, marked as recorded. The error does not name the file.
tl::expected<std::vector<Measurement>, std::string> savedMeasurementsIn(const std::string& text);

}  // namespace bankscope
