#pragma once

#include <string>

#include <tl/expected.hpp>

namespace bankscope {

/// Why no GPU could be used.
struct GpuFault {
  /// A few words: "No NVIDIA driver".
  std::string title;
  /// What happened, in lower case and without a full stop, as a diagnostic's.
  std::string cause;
  /// What to do, in whole sentences.
  std::string advice;
};

template <typename Value>
using GpuResult = tl::expected<Value, GpuFault>;

}  // namespace bankscope
