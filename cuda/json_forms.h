#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>
#include <tl/expected.hpp>

#include "model/request.h"
#include "replay/timing.h"

// Requests, devices and timings as JSON. The protocol, files of patterns, reports and saved measurements all hold them
// so. Input is parsed as `nlohmann::json`, since the ordered kind copies by recursion, which deep nesting overflows.

namespace bankscope::protocol {

/// To a thousandth of a cycle, which is finer than any repeat.
double rounded(double cycles);

nlohmann::ordered_json jsonOf(const Request& request);
nlohmann::ordered_json jsonOf(const Device& device);
nlohmann::ordered_json jsonOf(const TimingResult& result);

struct BadKey {
  std::string_view key;
  /// As a diagnostic's.
  std::string message;
};

/// People write requests themselves, so the error says what to mend. Whether a GPU can issue it is not checked.
tl::expected<Request, BadKey> requestIn(const nlohmann::json& json);

/// These throw a std::exception at any other form.
int countIn(const nlohmann::json& json);
Device deviceIn(const nlohmann::json& json);
TimingResult timingResultIn(const nlohmann::json& json);

}  // namespace bankscope::protocol
