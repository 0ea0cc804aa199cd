#pragma once

#include <QString>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "analysis/replay/replay.h"

namespace bankscope {

/// The `replay` of `measure --json`, and of each point of `sweep --measure --json`. Their `device` stands at the top.
nlohmann::ordered_json replayJson(const Measurement& measurement);

/// Any measurements at all, as a sweep's output has them, but for a `device` in each point.
std::string savedText(std::span<const Measurement> measurements);

/// The measurements in those commands' output, marked as recorded. The error does not name the file.
tl::expected<std::vector<Measurement>, std::string> savedMeasurementsIn(const std::string& text);

/// What ships with a built-in lesson. None for a lesson that no current GPU can run.
std::vector<Measurement> recordingOf(const QString& lesson);

}  // namespace bankscope
