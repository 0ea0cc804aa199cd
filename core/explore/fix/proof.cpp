#include "explore/fix/proof.h"

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "explore/fix/global_proof.h"
#include "explore/fix/target.h"
#include "model/pausing.h"

namespace bankscope::fixing {
namespace {

using Mismatch = std::optional<std::string>;

Mismatch newDiagnostic(const Analysis& before, const Analysis& after) {
  std::map<std::pair<DiagnosticCode, Severity>, int> known;
  for (const Diagnostic& diagnostic : before.written.report.diagnostics)
    ++known[{diagnostic.code, diagnostic.severity}];
  for (const Diagnostic& diagnostic : after.written.report.diagnostics) {
    if (--known[{diagnostic.code, diagnostic.severity}] < 0) {
      return fmt::format("it would bring a new {}: {}", nameOf(diagnostic.severity), diagnostic.message);
    }
  }
  return std::nullopt;
}

std::uint64_t unknownRequestsOf(const Trace& trace) {
  std::uint64_t unknown = 0;
  for (const Site& site : trace.sites) unknown += site.unknownRequests;
  return unknown;
}

/// Whether the same lanes make the same accesses, with the same widths, to the same arrays, between the same barriers.
bool haveSameRequests(const Trace& before, const Trace& after) {
  if (before.requests.size() != after.requests.size() || before.arrays.size() != after.arrays.size() ||
      before.launch.block != after.launch.block || unknownRequestsOf(before) != unknownRequestsOf(after) ||
      (before.complete && !after.complete)) {
    return false;
  }
  const auto kind = [](const Trace& trace, RequestId id) {
    const Request& request = trace.patternOf(id);
    const TracedRequest& traced = trace.requests[id];
    return std::tuple(request.op, request.bytes, servedLanes(request), trace.siteOf(id).array, traced.warp,
                      traced.interval);
  };
  for (RequestId id = 0; id < before.requests.size(); ++id) {
    mayPauseInTightLoop();
    if (kind(before, id) != kind(after, id)) return false;
  }
  return true;
}

/// Holds a number for each byte of shared memory, which is 0 until it is set.
class ByteTable {
 public:
  std::uint64_t& operator[](Address byte) {
    if (byte >= entries_.size()) entries_.resize(2 * std::size_t{byte} + 1);
    return entries_[byte];
  }

 private:
  std::vector<std::uint64_t> entries_;
};

/// Notes where each byte goes, for one region after another.
class ByteMoves {
 public:
  /// Returns false if this region has sent the byte elsewhere.
  bool settle(std::uint64_t region, Address from, Address to) {
    const std::uint64_t move = (region + 1) << 32 | to;
    const std::uint64_t known = std::exchange(moves_[from], move);
    if (known >> 32 == region + 1) return known == move;
    regionsOverlap_ |= known != 0;
    return true;
  }
  bool regionsOverlap() const { return regionsOverlap_; }

 private:
  ByteTable moves_;
  bool regionsOverlap_ = false;
};

/// Calls `visit(byte before, byte after)` for all that a request touches, until that returns false.
template <typename Visit>
bool everyByte(const Request& before, const Request& after, Visit visit) {
  mayPauseInTightLoop();
  for (int lane : LanesOf(servedLanes(before))) {
    for (int byte = 0; byte < before.bytes; ++byte) {
      if (!visit(before.address[lane] + byte, after.address[lane] + byte)) return false;
    }
  }
  return true;
}

bool holds(const SharedArray& array, Address byte) { return byte >= array.base && byte - array.base < array.bytes; }

/// Bytes that must move one to one: those of an array, or of one member of a union.
struct Region {
  ArrayId array = 0;
  /// The first request of each distinct pair of patterns before and after the edit.
  std::vector<RequestId> moves;
};

bool shareBytes(const Target& a, const Target& b) {
  return a.base < b.base + b.shape.bytes() && b.base < a.base + a.shape.bytes();
}

std::vector<Region> regionsOf(const Analysis& analysis, const Trace& after) {
  const Trace& before = analysis.written.trace;
  std::vector<Region> regions(before.arrays.size());
  for (ArrayId array = 0; array < regions.size(); ++array) regions[array].array = array;
  std::vector<std::optional<std::size_t>> regionOf(before.sites.size());
  for (SiteId site = 0; site < before.sites.size(); ++site) regionOf[site] = before.sites[site].array;
  std::vector<Target> members = targetsOf(analysis);
  std::erase_if(members, [](const Target& each) { return each.member.empty() || each.sites.empty(); });
  for (const Target& member : members) {
    const auto overlapsIt = [&](const Target& other) {
      return other.array == member.array && shareBytes(member, other);
    };
    if (std::ranges::count_if(members, overlapsIt) < 2) continue;
    for (const SiteId site : member.sites) regionOf[site] = regions.size();
    regions.push_back({member.array});
  }
  std::vector<std::unordered_set<std::uint64_t>> seen(regions.size());
  for (RequestId id = 0; id < before.requests.size(); ++id) {
    mayPauseInTightLoop();
    const std::optional<std::size_t> region = regionOf[before.requests[id].site];
    const std::uint64_t pair = std::uint64_t{before.requests[id].pattern} << 32 | after.requests[id].pattern;
    if (region && seen[*region].insert(pair).second) regions[*region].moves.push_back(id);
  }
  return regions;
}

/// Plays both runs side by side, noting which store last wrote each byte.
Mismatch changedDataFlow(const Trace& before, const Trace& after) {
  ByteTable writerBefore;
  ByteTable writerAfter;
  std::uint64_t writes = 0;
  for (RequestId id = 0; id < before.requests.size(); ++id) {
    mayPauseInTightLoop();
    const OpGroup group = groupOf(before.patternOf(id).op);
    const bool same = everyByte(before.patternOf(id), after.patternOf(id), [&](Address from, Address to) {
      if (group != OpGroup::Store && writerBefore[from] != writerAfter[to]) return false;
      if (group != OpGroup::Load) writerBefore[from] = writerAfter[to] = ++writes;
      return true;
    });
    if (!same) return fmt::format("{} would read what another store wrote", mentionOf(before, before.siteOf(id)));
  }
  return std::nullopt;
}

bool staysPut(const Trace& before, const Trace& after, const Region& region) {
  const SharedArray& was = before.arrays[region.array];
  const SharedArray& now = after.arrays[region.array];
  return was.extents == now.extents && std::ranges::all_of(region.moves, [&](RequestId id) {
           return everyByte(before.patternOf(id), after.patternOf(id),
                            [&](Address from, Address to) { return from - was.base == to - now.base; });
         });
}

/// A constant or a function that arrays share can change one that the fix was not meant for.
Mismatch changedUnanalysedArray(const Trace& before, const Trace& after, const std::vector<Region>& regions) {
  std::vector<bool> isUnanalysed(before.arrays.size());
  for (const Site& site : before.sites) {
    if (site.array && site.unknownRequests > 0) isUnanalysed[*site.array] = true;
  }
  for (const Region& region : regions) {
    if (isUnanalysed[region.array] && !staysPut(before, after, region)) {
      return fmt::format("it would also change {}, which has an access that was not analysed",
                         before.arrays[region.array].name);
    }
  }
  return std::nullopt;
}

Mismatch changedData(const Analysis& analysis, const Trace& after) {
  const Trace& before = analysis.written.trace;
  const std::vector<Region> regions = regionsOf(analysis, after);
  if (Mismatch mismatch = changedUnanalysedArray(before, after, regions)) return mismatch;
  ByteMoves forward;
  ByteMoves backward;
  for (std::size_t region = 0; region < regions.size(); ++region) {
    const ArrayId array = regions[region].array;
    for (const RequestId id : regions[region].moves) {
      std::string_view mismatch;
      everyByte(before.patternOf(id), after.patternOf(id), [&](Address from, Address to) {
        if (!backward.settle(region, to, from)) mismatch = "put two elements in one place";
        if (!forward.settle(region, from, to)) mismatch = "look for an element elsewhere than the other accesses do";
        if (holds(before.arrays[array], from) && !holds(after.arrays[array], to)) mismatch = "leave its array";
        return mismatch.empty();
      });
      if (!mismatch.empty()) return fmt::format("{} would {}", mentionOf(before, before.siteOf(id)), mismatch);
    }
  }
  // If no regions overlap, the bytes have moved one to one, and so every load reads what it read before.
  return forward.regionsOverlap() || backward.regionsOverlap() ? changedDataFlow(before, after) : std::nullopt;
}

}  // namespace

std::optional<std::string> whyNotEquivalent(const Analysis& before, const Analysis& after) {
  if (!haveSameRequests(before.written.trace, after.written.trace)) {
    return newDiagnostic(before, after).value_or("the script would no longer make the same accesses");
  }
  if (Mismatch mismatch = changedData(before, after.written.trace)) return mismatch;
  if (Mismatch mismatch = changedGlobalMemory(before.written.trace, after.written.trace)) return mismatch;
  return newDiagnostic(before, after);
}

}  // namespace bankscope::fixing
