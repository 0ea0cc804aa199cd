#pragma once

#include <optional>
#include <string>

#include "trace/trace.h"

// Finding a site again in another run: after an edit, after a fix, or at another value of a constant.

namespace bankscope {

/// What a site is known by in every run of a text. Sites in a macro or a template may share one.
struct SiteKey {
  /// Empty for the script itself, which may be saved under another name.
  std::string file;
  /// Not the offset, which moves when a constant above it gains a digit.
  int line = 0;
  std::string text;
  Op op = Op::Load;

  bool operator==(const SiteKey&) const = default;
};

SiteKey keyOf(const Trace& trace, SiteId site);

/// What became of a site when the script of `before` was edited into that of `after`; none if it is gone. Its key is
/// moved along with the edit. Where the edit changed the key itself, the site that took its place is given.
std::optional<SiteId> sameSiteIn(const Trace& after, const Trace& before, SiteId site);

}  // namespace bankscope
