#include "explore/fix/proof.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include <fmt/format.h>

#include "explore/fix/global_proof.h"
#include "explore/fix/target.h"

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
  /// Sets a byte's number, and returns false if it already has a different one.
  bool settle(Address byte, std::uint64_t number) {
    std::uint64_t& entry = (*this)[byte];
    if (entry == 0) entry = number;
    return entry == number;
  }

 private:
  std::vector<std::uint64_t> entries_;
};

/// Calls `visit(byte before, byte after)` for all that a request touches, until that returns false.
template <typename Visit>
bool everyByte(const Request& before, const Request& after, Visit visit) {
  for (int lane : LanesOf(servedLanes(before))) {
    for (int byte = 0; byte < before.bytes; ++byte) {
      if (!visit(before.address[lane] + byte, after.address[lane] + byte)) return false;
    }
  }
  return true;
}

bool holds(const SharedArray& array, Address byte) { return byte >= array.base && byte - array.base < array.bytes; }

/// Lists, for each array, the first request of each distinct pair of patterns before and after the edit.
std::vector<std::vector<RequestId>> distinctMoves(const Trace& before, const Trace& after) {
  std::vector<std::vector<RequestId>> moves(before.arrays.size());
  std::vector<std::unordered_set<std::uint64_t>> seen(before.arrays.size());
  for (RequestId id = 0; id < before.requests.size(); ++id) {
    const std::optional<ArrayId> array = before.siteOf(id).array;
    const std::uint64_t pair = std::uint64_t{before.requests[id].pattern} << 32 | after.requests[id].pattern;
    if (array && seen[*array].insert(pair).second) moves[*array].push_back(id);
  }
  return moves;
}

/// Plays both runs side by side, noting which store last wrote each byte.
Mismatch changedDataFlow(const Trace& before, const Trace& after) {
  ByteTable writerBefore;
  ByteTable writerAfter;
  std::uint64_t writes = 0;
  for (RequestId id = 0; id < before.requests.size(); ++id) {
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

/// A constant or a function that arrays share can change one that the fix was not meant for.
Mismatch changedUnanalysedArray(const Trace& before, const Trace& after, ArrayId array,
                                const std::vector<RequestId>& moves) {
  const SharedArray& was = before.arrays[array];
  const SharedArray& now = after.arrays[array];
  const auto unanalysed = [&](const Site& site) { return site.array == array && site.unknownRequests > 0; };
  const auto stays = [&](RequestId id) {
    return everyByte(before.patternOf(id), after.patternOf(id),
                     [&](Address from, Address to) { return from - was.base == to - now.base; });
  };
  if (std::ranges::none_of(before.sites, unanalysed)) return std::nullopt;
  if (was.extents == now.extents && std::ranges::all_of(moves, stays)) return std::nullopt;
  return fmt::format("it would also change {}, which has an access that was not analysed", was.name);
}

Mismatch changedData(const Trace& before, const Trace& after) {
  ByteTable ownerBefore;
  ByteTable ownerAfter;
  bool arraysOverlap = false;
  const std::vector<std::vector<RequestId>> moves = distinctMoves(before, after);
  for (ArrayId array = 0; array < moves.size(); ++array) {
    if (Mismatch mismatch = changedUnanalysedArray(before, after, array, moves[array])) return mismatch;
    ByteTable forward;
    ByteTable backward;
    for (const RequestId id : moves[array]) {
      std::string_view mismatch;
      everyByte(before.patternOf(id), after.patternOf(id), [&](Address from, Address to) {
        if (!backward.settle(to, from + 1)) mismatch = "put two elements in one place";
        if (!forward.settle(from, to + 1)) mismatch = "look for an element elsewhere than the other accesses do";
        if (holds(before.arrays[array], from) && !holds(after.arrays[array], to)) mismatch = "leave its array";
        arraysOverlap |= !ownerBefore.settle(from, array + 1) || !ownerAfter.settle(to, array + 1);
        return mismatch.empty();
      });
      if (!mismatch.empty()) return fmt::format("{} would {}", mentionOf(before, before.siteOf(id)), mismatch);
    }
  }
  // If no arrays overlap, the bytes have moved one to one, and so every load reads what it read before.
  return arraysOverlap ? changedDataFlow(before, after) : std::nullopt;
}

}  // namespace

std::optional<std::string> whyNotEquivalent(const Analysis& before, const Analysis& after) {
  if (!haveSameRequests(before.written.trace, after.written.trace)) {
    return newDiagnostic(before, after).value_or("the script would no longer make the same accesses");
  }
  if (Mismatch mismatch = changedData(before.written.trace, after.written.trace)) return mismatch;
  if (Mismatch mismatch = changedGlobalMemory(before.written.trace, after.written.trace)) return mismatch;
  return newDiagnostic(before, after);
}

}  // namespace bankscope::fixing
