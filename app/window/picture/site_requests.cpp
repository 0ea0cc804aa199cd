#include "window/picture/site_requests.h"

#include <algorithm>
#include <map>

namespace bankscope {

SiteRequests::SiteRequests(std::shared_ptr<const Reading> reading, std::optional<SiteId> site)
    : reading_(std::move(reading)), site_(site) {
  const std::vector<TracedRequest>& all = reading_->trace.requests;
  std::map<int, std::vector<RequestId>> byWarp;
  for (RequestId id = 0; id < all.size(); ++id) {
    if (all[id].site == site) byWarp[all[id].warp].push_back(id);
  }
  for (const auto& [warp, ids] : byWarp) requests_.insert(requests_.end(), ids.begin(), ids.end());
}

std::span<const RequestId> SiteRequests::ofWarp(int warp) const {
  const auto found = std::ranges::equal_range(requests_, warp, {}, [this](RequestId id) { return warpOf(id); });
  return {found.begin(), found.end()};
}

int SiteRequests::stepOf(RequestId request) const {
  const std::span<const RequestId> steps = ofWarp(warpOf(request));
  return static_cast<int>(std::ranges::lower_bound(steps, request) - steps.begin());
}

RequestId SiteRequests::beside(RequestId request, int steps) const {
  const auto present = std::ranges::find(requests_, request) - requests_.begin();
  return requests_[std::clamp<std::ptrdiff_t>(present + steps, 0, std::ssize(requests_) - 1)];
}

}  // namespace bankscope
