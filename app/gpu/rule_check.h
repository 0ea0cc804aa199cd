#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gpu/measure.h"

namespace bankscope {

/// The values are ordered from best to worst.
enum class RuleVerdict : std::uint8_t { Unavailable, Followed, Busy, Broken };

/// The name in reports: "followed".
std::string_view nameOf(RuleVerdict verdict);

/// A request that the GPU did not serve as predicted.
struct Deviation {
  Request request;
  double predicted = 0;
  double measured = 0;
};

struct RuleResult {
  std::string_view name;
  std::string_view statement;
  RuleVerdict verdict = RuleVerdict::Unavailable;
  /// How many of the rule's requests the GPU could issue.
  int timed = 0;
  std::vector<Deviation> deviations;
};

struct GpuCheck {
  Device device;
  std::vector<RuleResult> rules;

  RuleVerdict verdict() const;
};

/// Times a few hundred requests that tell the model's rules apart.
GpuResult<GpuCheck> checkGpu(const GpuRun& run);

/// "This GPU follows all 17 rules that apply to it."
std::string verdictOf(const GpuCheck& check);

}  // namespace bankscope
