#pragma once

#include <memory>
#include <span>
#include <vector>

#include "analysis/report.h"

namespace bankscope {

/// The requests of one site, warp by warp, and each warp's in order.
class SiteRequests {
 public:
  /// None at all without a site.
  SiteRequests(std::shared_ptr<const Reading> reading, std::optional<SiteId> site);

  const Reading& reading() const { return *reading_; }
  std::optional<SiteId> site() const { return site_; }
  std::size_t size() const { return requests_.size(); }
  int warpOf(RequestId request) const { return reading_->trace.requests[request].warp; }
  std::span<const RequestId> ofWarp(int warp) const;
  /// Its place among those of its warp.
  int stepOf(RequestId request) const;
  /// The one so many later, as far as they go.
  RequestId beside(RequestId request, int steps) const;

 private:
  std::shared_ptr<const Reading> reading_;
  std::optional<SiteId> site_;
  std::vector<RequestId> requests_;
};

}  // namespace bankscope
