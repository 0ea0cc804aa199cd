#pragma once

#include <optional>
#include <string>

#include "trace/trace.h"

// Finding a site again in another run: after an edit, after a fix, or at another value of a constant.

namespace bankscope {

/// Identifies a site in every run of one text. Sites in a macro or a template may share a key.
struct SiteKey {
  /// The file's name. It is empty for the script itself, which may be saved under another name.
  std::string file;
  /// The key uses the line, because a byte offset moves whenever a constant above it gains a digit.
  int line = 0;
  std::string text;
  Op op = Op::Load;

  bool operator==(const SiteKey&) const = default;
};

SiteKey keyOf(const Trace& trace, SiteId site);

/// Finds a site of `before` again after its script was edited into that of `after`, or returns nothing if it is gone.
/// The site's position is moved along with the edit. If the edit changed the site's own text, the site that now stands
/// in its place is returned.
std::optional<SiteId> sameSiteIn(const Trace& after, const Trace& before, SiteId site);

}  // namespace bankscope
