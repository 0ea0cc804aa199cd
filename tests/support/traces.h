#pragma once

#include <utility>

#include "support/records.h"
#include "trace/builder.h"

namespace bankscope::test {

/// Makes a trace with no program behind it, as a reader of machine code with no names might.
class HandTrace {
 public:
  explicit HandTrace(std::uint32_t threads = warpLanes) { header.launch.block.x = threads; }

  SiteId site(Op op, int bytes = 4, Location location = {}) {
    return builder.addSite({.location = location, .op = op, .bytes = bytes});
  }

  /// Lane l of the warp goes to element `first + l * stride`, where an element is as wide as the site.
  void issue(SiteId site, int warp, int stride, int first = 0) {
    const Site& at = builder.sites()[site];
    Request request = strided(at.op, at.bytes, stride);
    for (Address& address : request.address) address += first * at.bytes;
    builder.addRequest({.site = site, .pattern = builder.intern(request), .warp = static_cast<std::uint16_t>(warp)});
  }

  Trace finish() { return std::move(builder).finish(std::move(header)); }

  TraceHeader header;
  TraceBuilder builder;
};

/// One request by one warp.
inline Trace traceOf(Op op, int bytes, int stride, const Arch& arch = defaultArch()) {
  HandTrace hand;
  hand.header.launch.arch = arch;
  hand.issue(hand.site(op, bytes), 0, stride);
  return hand.finish();
}

}  // namespace bankscope::test
