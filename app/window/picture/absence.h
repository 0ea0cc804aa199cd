#pragma once

#include "figure/heading.h"

namespace bankscope {

/// What stands in place of the verdict when there is no request to show, and why there is none.
Heading headingWithoutRequest(const Reading& reading, const Outline& outline, std::optional<SiteId> site);

}  // namespace bankscope
