#pragma once

#include <algorithm>
#include <vector>

#include "trace/trace.h"

namespace bankscope::fixing {

/// Finds the sites that stand at a place in the script, without looking at all of them.
class SiteIndex {
 public:
  explicit SiteIndex(const Trace& trace) {
    for (SiteId id = 0; id < trace.sites.size(); ++id) {
      if (const std::optional<ByteRange> bytes = trace.sources.bytesInScript(trace.sites[id].location))
        entries_.push_back({*bytes, id});
    }
    std::ranges::stable_sort(entries_, {}, [](const Entry& each) { return each.bytes.begin; });
    std::uint32_t reach = 0;
    for (Entry& entry : entries_) entry.reach = reach = std::max(reach, entry.bytes.end);
  }

  /// The sites that begin before `before` and end after `after`, in the order of their ids.
  std::vector<SiteId> spanning(std::uint32_t before, std::uint32_t after) const {
    std::vector<SiteId> sites;
    auto entry = std::ranges::lower_bound(entries_, before, {}, [](const Entry& each) { return each.bytes.begin; });
    while (entry != entries_.begin() && std::prev(entry)->reach > after) {
      --entry;
      if (entry->bytes.end > after) sites.push_back(entry->id);
    }
    std::ranges::sort(sites);
    return sites;
  }

  bool anySpanning(std::uint32_t before, std::uint32_t after) const {
    const auto end = std::ranges::lower_bound(entries_, before, {}, [](const Entry& each) { return each.bytes.begin; });
    return end != entries_.begin() && std::prev(end)->reach > after;
  }

 private:
  struct Entry {
    ByteRange bytes;
    SiteId id = 0;
    /// The furthest end of this site and of all before it.
    std::uint32_t reach = 0;
  };

  std::vector<Entry> entries_;
};

}  // namespace bankscope::fixing
