#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>
#include <tl/expected.hpp>

#include "model/request.h"
#include "replay/timing.h"

// The JSON forms of requests, devices and timings, which the protocol, files of patterns, reports and saved
// measurements all share. Input is parsed as `nlohmann::json`, because `ordered_json` copies recursively and deeply
// nested input would overflow the stack.

namespace bankscope::protocol {

/// Rounds to a thousandth of a cycle, which is finer than any measurement can be repeated.
double rounded(double cycles);

nlohmann::ordered_json jsonOf(const Request& request);
nlohmann::ordered_json jsonOf(const Device& device);
nlohmann::ordered_json jsonOf(const TimingResult& result);

struct BadKey {
  std::string_view key;
  /// This is worded as a diagnostic's message.
  std::string message;
};

/// People write requests themselves, so the error says what to mend. Whether a GPU can issue it is not checked.
tl::expected<Request, BadKey> requestIn(const nlohmann::json& json);

/// These throw a std::exception if the JSON does not have the expected form.
void require(bool condition, const char* otherwise);
template <typename Parsed, typename Convert>
auto listIn(const Parsed& json, Convert convert) {
  require(json.is_array(), "expected a list");
  std::vector<decltype(convert(json))> list;
  for (const Parsed& item : json) list.push_back(convert(item));
  return list;
}
int countIn(const nlohmann::json& json);
Device deviceIn(const nlohmann::json& json);
TimingResult timingResultIn(const nlohmann::json& json);

}  // namespace bankscope::protocol
