#pragma once

#include <string>

#include "analysis/report.h"

namespace bankscope {

/// The whole block in one line: "32-way conflict: 1,056 wavefronts where 64 would do". It never calls a script free
/// of conflicts unless all of it was counted. An estimate of the totals as compiled is added where it differs.
std::string verdictOf(const Reading& reading, const std::optional<Counts>& asCompiled = {});

/// A site in a word or two: "4-way", "free", "not analysed", "free (assumed)".
std::string siteVerdictOf(const Site& site, const SiteReport& report);

/// Says why a site has no counted request: "not analysed" or "not run".
std::string whyUncounted(const Site& site);

/// The block's shared bytes, and how many blocks fit on a multiprocessor.
std::string occupancySentence(const Launch& launch, const Occupancy& occupancy);

}  // namespace bankscope
