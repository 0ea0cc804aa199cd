#pragma once

#include "profile/comparison.h"

namespace bankscope {

/// Says in whole sentences what the layout explains of a profile, and what it does not. The first is the headline.
std::vector<std::string> explain(const ProfileComparison& comparison, const Analysis& analysis);

/// "launch 1 of 3: transpose, 128 × 128 blocks of 32 × 8 threads"
std::string launchTitleOf(const Profile& profile, std::size_t launch);

}  // namespace bankscope
