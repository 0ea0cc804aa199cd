#include "script/record/pattern_table.h"

#include <fmt/format.h>

#include "script/fatal.h"
#include "script/run_limits.h"

namespace bankscope::script {

PatternId PatternTable::intern(const Request& pattern) {
  const auto placeOf = [&](const Request& wanted) -> PatternId& {
    const std::size_t last = places_.size() - 1;
    // Fibonacci hashing, to spread whatever bits of the hash differ.
    std::size_t place = (RequestHash()(wanted) * 0x9E3779B97F4A7C15) >> 32 & last;
    while (places_[place] != 0 && patterns_[places_[place] - 1] != wanted) place = (place + 1) & last;
    return places_[place];
  };
  PatternId& known = placeOf(pattern);
  if (known != 0) return known - 1;
  if (patterns_.size() >= limits::distinctRequests) {
    throw Fatal(DiagnosticCode::Limit,
                fmt::format("the block issues more than {} different requests", limits::distinctRequests));
  }
  patterns_.push_back(pattern);
  known = static_cast<PatternId>(patterns_.size());
  if (2 * patterns_.size() > places_.size()) {
    places_.assign(4 * places_.size(), 0);
    for (PatternId id = 0; id < patterns_.size(); ++id) placeOf(patterns_[id]) = id + 1;
  }
  return static_cast<PatternId>(patterns_.size() - 1);
}

}  // namespace bankscope::script
