#pragma once

#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "trace/trace.h"

namespace bankscope::hazards {

/// One lane of one request.
struct LaneAccess {
  RequestId request = 0;
  int lane = 0;
};

/// Two threads touch one byte with nothing to order them, and at least one of them writes. The two are in the order of
/// the program where the trace knows it, and otherwise in the order of the trace.
struct Meeting {
  LaneAccess earlier;
  LaneAccess later;
  Address byte = 0;
};

enum class RaceScope : std::uint8_t {
  /// A block barrier or a wait for a copy is missing.
  Block,
  /// Two lanes of one warp rely on lockstep.
  Warp,
};

/// The meetings of one site with another, each at other moments of the run. The message tells of the first, and a cure
/// must part them all.
struct Race {
  RaceScope scope = RaceScope::Block;
  std::vector<Meeting> meetings;
};

/// Gathers the meetings that the finders come upon into races.
class RaceLog {
 public:
  explicit RaceLog(const Trace& trace) : trace_(trace) {}

  /// Whether a meeting of these two requests would add something. It is true only once for the same sites and moments.
  bool isNews(RaceScope scope, RequestId a, RequestId b);
  void add(RaceScope scope, Meeting meeting);

  const std::vector<Race>& races() const { return races_; }

 private:
  using Key = std::tuple<RaceScope, SiteId, SiteId>;

  /// Whether one run of the program can hold both.
  bool canBothRun(RequestId a, RequestId b) const;

  const Trace& trace_;
  std::vector<Race> races_;
  std::map<Key, std::size_t> places_;
  std::map<Key, std::set<std::pair<MomentId, MomentId>>> seen_;
  /// The same requests mostly meet in lane after lane, and this recognises that faster than `seen_` does.
  std::optional<std::pair<RequestId, RequestId>> latest_;
  std::map<RaceScope, std::size_t> counts_;
};

}  // namespace bankscope::hazards
