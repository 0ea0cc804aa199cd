#pragma once

#include <string>
#include <vector>

#include "analysis/report.h"

// A site inside a function costs something else at each call, so its counts are also given call by call.

namespace bankscope {

/// What a site costs when it is reached by one way.
struct CallReport {
  /// The innermost calls, as the requests name them. There are several if the ways differ only in between, as in a
  /// recursion, and none for requests that came by no call.
  std::vector<CallId> calls;
  Counts counts;
  int ways = 0;
  /// The first of its costliest requests.
  RequestId worst = 0;
};

/// For each site, the ways to it in the order of the source. Two are the same if they start at the same call in the
/// kernel and end at the same call of the site's function. The list is empty for a site that no call leads to.
std::vector<std::vector<CallReport>> callReportsOf(const Reading& reading);

/// Lists a location and then the calls that lead to it, from the innermost outward.
std::vector<Location> chainOf(const Sources& sources, const Location& location);

/// Follows the calls outward, to the place in the kernel itself.
Location outermostOf(const Sources& sources, Location location);

/// Whether both are the same piece of source, whatever calls lead there.
bool isSamePlace(const Location& a, const Location& b);

inline bool isSameLine(const Location& a, const Location& b) { return a.file == b.file && a.line == b.line; }

/// The source of a call on one line, or that of its whole line if only the line is known. It is empty if the file's
/// text is not at hand.
std::string callTextOf(const Sources& sources, const Location& call);

/// Whether a site's text is an `asm` statement, which says nothing of the address.
bool isInlineAssembly(std::string_view siteText);

}  // namespace bankscope
