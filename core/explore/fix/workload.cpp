#include "explore/fix/workload.h"

#include <algorithm>
#include <bit>
#include <map>
#include <string_view>

#include "model/pausing.h"

namespace bankscope::fixing {
namespace {

/// This order decides which requests are sampled, and so which of two equally good fixes is found.
std::size_t rankOf(const Request& request) {
  const std::string_view addresses(reinterpret_cast<const char*>(request.address.data()), sizeof request.address);
  const std::size_t kind = static_cast<std::size_t>(request.op) * 32 + request.bytes;
  return std::hash<std::string_view>{}(addresses) ^ (std::size_t{request.active} * 1021 + kind);
}

}  // namespace

Workload::Workload(const Analysis& analysis, const Target& target, ReadingKind reading)
    : arch_(analysis.launch().arch), base_(target.base), shape_(target.shape), cells_(shape_.elements()) {
  for (std::uint32_t element = 0; element < cells_.size(); ++element) cells_[element] = shape_.cellOf(element);
  const auto& [trace, report] = analysis.reading(reading);
  std::size_t uses = 0;
  for (const SiteId written : target.sites) {
    for (const SiteId site : sitesUnder(analysis, reading, written)) uses += report.sites[site].uses.size();
  }
  items_.reserve(uses);
  for (const SiteId written : target.sites) {
    const int narrowest = analysis.written.trace.sites[written].bytes;
    for (const SiteId site : sitesUnder(analysis, reading, written)) {
      for (const PatternUse& use : report.sites[site].uses) {
        mayPauseInTightLoop();
        Request request = trace.patterns[use.pattern];
        for (int lane : LanesOf(request.active & ~servedLanes(request))) request.switchOff(lane);
        items_.push_back({request, report.costs[use.pattern], written, narrowest, use.times, rankOf(request)});
      }
    }
  }
  // Sorting by hash mixes the sites, so that a bad layout shows within the first few requests.
  std::ranges::stable_sort(items_, [](const Item& a, const Item& b) {
    mayPauseInTightLoop();
    return a.rank < b.rank;
  });
}

Workload Workload::sampled(std::size_t size) const {
  std::map<SiteId, std::size_t> ofSite;
  for (const Item& item : items_) ++ofSite[item.site];
  if (items_.size() <= size) return *this;

  Workload sample(*this, {});
  const std::size_t share = std::max<std::size_t>(size / ofSite.size(), 4);
  std::map<SiteId, std::vector<std::size_t>> kept;
  for (const Item& item : items_) {
    std::vector<std::size_t>& places = kept[item.site];
    if (places.size() < share) {
      places.push_back(sample.items_.size());
      sample.items_.push_back(item);
    } else {
      sample.items_[places[--ofSite[item.site] % share]].times += item.times;
    }
  }
  return sample;
}

std::optional<Request> Workload::moved(Request request, const AddressMap& addresses) const {
  const std::uint32_t size = shape_.elementBytes;
  const int shift = std::has_single_bit(size) ? std::countr_zero(size) : -1;
  for (int lane : LanesOf(request.active)) {
    const std::uint32_t offset = request.address[lane] - base_;
    const std::uint32_t element = shift >= 0 ? offset >> shift : offset / size;
    const std::uint32_t within = offset - element * size;
    // The optimiser may have merged an access with one to the next array.
    if (element >= cells_.size()) continue;
    const std::uint32_t start = addresses.offsetOf(cells_[element]);
    for (std::uint32_t next = 1; next * size < within + request.bytes; ++next) {
      if (element + next >= cells_.size()) return std::nullopt;
      if (addresses.offsetOf(cells_[element + next]) != start + next * size) return std::nullopt;
    }
    request.address[lane] = base_ + start + within;
    if ((request.address[lane] & (request.bytes - 1)) != 0) return std::nullopt;
  }
  return request;
}

std::optional<int> Workload::wavefrontsOf(const Request& request, int narrowest, const AddressMap& addresses) const {
  if (const std::optional<Request> whole = moved(request, addresses)) return costOf(*whole, arch_).wavefronts;
  if (request.bytes <= narrowest) return std::nullopt;
  Request half = request;
  half.bytes /= 2;
  const std::optional<int> low = wavefrontsOf(half, narrowest, addresses);
  for (int lane : LanesOf(half.active)) half.address[lane] += half.bytes;
  const std::optional<int> high = wavefrontsOf(half, narrowest, addresses);
  return low && high ? std::optional(*low + *high) : std::nullopt;
}

std::optional<std::int64_t> Workload::wavefrontsUnder(const Layout& layout, std::int64_t bound) const {
  const AddressMap addresses(shape_, layout);
  // The sum starts from the conflict-free cost, so it is always a lower bound and the loop can stop early.
  std::int64_t least = floor();
  for (const Item& item : items_) {
    if (least >= bound) return std::nullopt;
    const std::optional<int> wavefronts = wavefrontsOf(item.request, item.narrowest, addresses);
    if (!wavefronts) return std::nullopt;
    least += item.times * (*wavefronts - item.cost.freeWavefronts);
  }
  return least < bound ? std::optional(least) : std::nullopt;
}

std::int64_t Workload::sectorsUnder(const Layout& layout) const {
  const AddressMap addresses(shape_, layout);
  std::int64_t sum = 0;
  for (const Item& item : items_) {
    const std::optional<Request> copy = item.cost.sectors > 0 ? moved(item.request, addresses) : std::nullopt;
    if (copy) sum += item.times * costOf(*copy, arch_).sectors;
  }
  return sum;
}

bool Workload::fetchesSectors() const {
  return std::ranges::any_of(items_, [](const Item& item) { return item.cost.sectors > 0; });
}

std::int64_t Workload::wavefronts() const {
  std::int64_t sum = 0;
  for (const Item& item : items_) sum += item.times * item.cost.wavefronts;
  return sum;
}

std::int64_t Workload::floor() const {
  std::int64_t sum = 0;
  for (const Item& item : items_) sum += item.times * item.cost.freeWavefronts;
  return sum;
}

std::uint32_t Workload::highestIndex(std::size_t dimension) const {
  const std::uint32_t bits = shape_.bitsOf(dimension);
  std::uint32_t highest = 0;
  for (const Item& item : items_) {
    for (int lane : LanesOf(item.request.active)) {
      const std::uint32_t lastByte = item.request.address[lane] - base_ + item.request.bytes - 1;
      highest = std::max(highest, cells_[lastByte / shape_.elementBytes] & bits);
    }
  }
  return highest >> shape_.lowBitOf(dimension);
}

}  // namespace bankscope::fixing
