#pragma once

#include <string_view>
#include <vector>

#include "model/request.h"

namespace bankscope {

/// One statement of the model, and requests whose cost would differ if it were false.
struct Rule {
  /// "paired-loads"
  std::string_view name;
  std::string_view statement;
  std::vector<Request> requests;
  /// It is about latency, and not issue cycles.
  bool latency = false;
};

/// The same on every machine.
std::vector<Rule> modelRules();

}  // namespace bankscope
