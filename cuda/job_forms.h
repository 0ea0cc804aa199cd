#pragma once

#include <nlohmann/json_fwd.hpp>

#include "timing/job.h"

// The JSON forms of a job of whole kernels, and of its samples.

namespace bankscope::protocol {

std::string hexOf(std::string_view bytes);
nlohmann::ordered_json jsonOf(const GridJob& job);
nlohmann::ordered_json jsonOf(const GridSamples& samples);

/// These throw a std::exception if the JSON does not have the expected form.
std::string bytesIn(const nlohmann::json& hex);
GridJob gridJobIn(const nlohmann::json& json);
GridSamples gridSamplesIn(const nlohmann::json& json);

}  // namespace bankscope::protocol
