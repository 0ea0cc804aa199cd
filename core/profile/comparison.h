#pragma once

#include <array>

#include "pipeline/analysis.h"
#include "profile/profile.h"

// Sets a profiled launch beside the analysis of its kernel. Errors are worded as diagnostics' messages.

namespace bankscope {

/// Chooses the first launch of a kernel that the script has. If `kernel` is not empty, it must be that one.
tl::expected<std::size_t, std::string> launchFor(const Profile& profile, const Outline& outline,
                                                 const std::string& kernel);

/// The settings that make a script's launch the profiled one, as far as the report tells it.
std::vector<Setting> settingsOf(const ProfiledLaunch& launch);

/// The kinds of access that the profiler counts apart. The first three are those of `OpGroup`, without copies.
inline constexpr std::array<std::string_view, 5> profiledKinds{"load", "store", "atomic", "copy", "all"};
inline constexpr std::size_t copyKind = 3;
inline constexpr std::size_t allKinds = 4;

/// All figures are for the whole grid. The profiler's are absent if the report does not have them.
struct KindComparison {
  std::optional<std::int64_t> wavefronts;
  std::optional<std::int64_t> conflicts;
  std::optional<std::int64_t> requests;
  Counts predicted;
  /// The requests that the profiler counts as plain loads or stores, and the worst of the kind's sites.
  std::int64_t plainRequests = 0;
  std::optional<SiteId> worst;

  bool isProfiled() const { return wavefronts || conflicts; }
};

struct ProfileComparison {
  std::int64_t blocks = 0;
  /// One for each of `profiledKinds`.
  std::array<KindComparison, profiledKinds.size()> kinds;
  /// The wavefronts are a hardware counter's, and not worked out from addresses.
  bool isFromCounters = false;
  /// A source page's wavefronts at instructions that have no cost rule. They are in no kind.
  std::int64_t uncosted = 0;
  /// For a source page beside machine code, the profiler's wavefronts at each site as compiled.
  std::vector<std::optional<std::int64_t>> sites;
};

/// The error says why the report is of another kernel, launch or build, or has nothing on shared memory.
tl::expected<ProfileComparison, std::string> compare(const ProfiledLaunch& launch, const Analysis& analysis);

}  // namespace bankscope
