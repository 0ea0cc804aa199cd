#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/request.h"

namespace bankscope {

/// One statement of the model, and requests whose cost would differ if it were false.
struct Rule {
  enum class About : std::uint8_t { Cycles, Latency };

  /// "paired-loads"
  std::string_view name;
  std::string_view statement;
  std::vector<Request> requests;
  About about = About::Cycles;
};

std::vector<Rule> modelRules();

}  // namespace bankscope
