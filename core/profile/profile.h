#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tl/expected.hpp>

#include "trace/trace.h"

// What Nsight Compute prints of a kernel, as plain values.

namespace bankscope {

struct Metric {
  /// Any prefix of its unit is multiplied in.
  double value = 0;
  /// How far off it may be, where it was rounded for printing, as "4.10 Kbyte" is.
  double tolerance = 0;
};

struct ProfiledInstruction {
  std::string text;
  /// How often a warp ran it, and its wavefronts in shared memory, both over the whole grid.
  std::int64_t executed = 0;
  std::int64_t wavefronts = 0;
};

struct ProfiledLaunch {
  /// Its signature, or its mangled name.
  std::string kernel;
  std::optional<Dim3> grid;
  std::optional<Dim3> block;
  std::optional<Capability> capability;
  /// By the names of the raw page. What the details page words otherwise is under those names too.
  std::map<std::string, Metric, std::less<>> metrics;
  /// Those of a source page, by their addresses.
  std::map<std::uint64_t, ProfiledInstruction> instructions;

  std::optional<std::int64_t> count(std::string_view metric) const;
};

/// The launches, in the report's order. There is at least one.
using Profile = std::vector<ProfiledLaunch>;

/// Reads a details, raw or source page, as text or as CSV, among whatever else the profiled program printed. The error
/// is worded as a diagnostic's message.
tl::expected<Profile, std::string> readProfile(std::string_view text);

/// Gives the launches of one page the instructions from the source page of the same report.
void addInstructions(Profile& profile, const Profile& sourcePage);

}  // namespace bankscope
