#pragma once

#include <optional>

#include "trace/trace.h"

namespace bankscope {

/// What became of a site when the text of `before` was edited into that of `after`; none if it is gone.
std::optional<SiteId> sameSiteIn(const Trace& after, const Trace& before, SiteId site);

/// The site that a caret in the script points at: the innermost around it, or else the nearest on its line. Of two in
/// one place, as in `a[i] += x`, it is `preferred` if that is one of them.
std::optional<SiteId> siteAtCaret(const Trace& trace, std::uint32_t caret, std::optional<SiteId> preferred);

}  // namespace bankscope
