#pragma once

#include "trace/trace.h"

namespace bankscope {

/// A shared struct such as `storage` is one element, and its pictures would be one cell. So this gives the member that
/// holds the whole request, such as `storage.tile`, as an array of its own. For any other request it gives the site's
/// array, which the site must have.
SharedArray innermostArrayOf(const Trace& trace, const Site& site, const Request& request);

}  // namespace bankscope
