#pragma once

#include <QString>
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

/// The cause and the advice: "No NVIDIA driver is installed. Install…"
QString paragraphOf(const GpuFault& fault);

template <typename Value>
using GpuResult = tl::expected<Value, GpuFault>;

}  // namespace bankscope
