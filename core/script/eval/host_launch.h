#pragma once

#include <optional>
#include <vector>

#include "script/eval/argument.h"
#include "trace/trace.h"

namespace bankscope::script {

/// What host code launches a kernel with, as far as it is constant.
struct HostLaunch {
  std::string_view kernel;
  /// Which kernel of that name, where that can be told.
  const Function* overload = nullptr;
  std::vector<Value> templateArguments;
  std::optional<Dim3> grid;
  std::optional<Dim3> block;
  std::optional<std::uint64_t> dynamicBytes;
  std::vector<Argument> arguments;
  TokenSpan span;
};

}  // namespace bankscope::script
