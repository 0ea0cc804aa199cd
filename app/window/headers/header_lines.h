#pragma once

#include <map>

#include "window/site_verdict.h"

namespace bankscope {

/// The number that a trace gives the header with this canonical path, if it has it.
std::optional<FileId> fileOf(const Sources& sources, const std::string& path);

/// The place of a site or of one of its requests, and then the calls that lead there, from the innermost outward.
std::vector<Location> wayTo(const Trace& trace, SiteId site, std::optional<RequestId> request);

/// An access that a line holds, or that a call on it leads to.
struct LineAccess {
  SiteId site = 0;
  /// The costliest of the requests that come through that place.
  std::optional<RequestId> request;
  SiteVerdict verdict;
  Location place;
};

/// Lists them for each line of one file, counted from 1. A call is judged only by the requests that it leads to.
std::map<int, std::vector<LineAccess>> accessesByLine(const Reading& reading, FileId file);

}  // namespace bankscope
