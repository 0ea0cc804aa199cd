#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/request.h"
#include "trace/diagnostic.h"
#include "trace/global_writes.h"
#include "trace/lockstep.h"
#include "trace/source.h"

namespace bankscope {

/// Indices into the lists of a Trace.
using ArrayId = std::uint32_t;
using SiteId = std::uint32_t;
using PatternId = std::uint32_t;
using RequestId = std::uint32_t;
using IterationId = std::uint32_t;

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
  bool operator==(const Dim3&) const = default;
};

/// The one block that was run.
struct Launch {
  Arch arch = defaultArch();
  /// The kernel's name. It is empty for an expression or a fragment.
  std::string kernel;
  Dim3 block{.x = warpLanes};
  /// Nothing gives the kernel's block, so the run proves no bug and its count is not complete.
  bool isBlockGuessed = false;
  Dim3 grid;
  Dim3 blockIndex{0, 0, 0};
  /// The static size includes the padding that aligns the dynamic memory, as nvcc counts it. In a trace, arrays start
  /// at multiples of 16 bytes, so the last array may end a little past the sum of these two sizes.
  std::uint64_t staticBytes = 0;
  std::uint64_t dynamicBytes = 0;
  /// Each thread's registers. Only machine code tells them.
  std::optional<int> registers;

  int warps() const { return static_cast<int>((block.volume() + warpLanes - 1) / warpLanes); }
  std::uint64_t sharedBytes() const { return staticBytes + dynamicBytes; }
};

/// A member of an array's element, where that is a struct.
struct Field {
  std::string name;
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
  /// If the member is itself an array, these are the size of its innermost elements and its extents, outermost first.
  std::uint32_t elementBytes = 0;
  std::vector<std::uint32_t> extents;
  /// If the member is a single struct or union, these are its own members. Their offsets count from its start.
  std::vector<Field> fields;
};

/// A shared variable, or one of the arrays carved from the dynamic allocation.
struct SharedArray {
  std::string name;
  Address base = 0;
  std::uint32_t bytes = 0;
  /// The element's type as the script spells it: "float", "Point".
  std::string elementType;
  std::uint32_t elementBytes = 4;
  /// The element's alignment, or a larger one that the declaration asks for. It is at least 16 for the dynamic
  /// allocation.
  std::uint32_t alignment = 4;
  /// The outermost extent comes first. A scalar has none.
  std::vector<std::uint32_t> extents;
  std::vector<Field> fields;
  bool dynamic = false;
  /// The array of a bare index expression, which is as large as it needs.
  bool implicit = false;
  /// Something that was not analysed may have written to it.
  bool unknownStores = false;
  /// Where its name is declared. For an array carved from the dynamic allocation, that is the pointer's name.
  Location declaration;
};

/// A place in the program that issues requests, for one array, operation and width. `a[i] += x` is two sites.
struct Site {
  /// It has a caller only if one chain of calls leads to all its requests, as to an instruction that was inlined.
  Location location;
  /// The access as the program spells it, on one line and in valid UTF-8.
  std::string text;
  /// There is no array if the reader cannot tell which one the pointer leads into.
  std::optional<ArrayId> array;
  Op op = Op::Load;
  int bytes = 4;
  /// The site is under a branch or loop that depends on an unknown value, or one of its requests reaches two arrays.
  bool assumed = false;
  /// No exact rule exists for what it does.
  bool estimate = false;
  /// Its requests rest on what a `data` setting gives.
  bool isDataDependent = false;
  /// Some request was out of bounds or misaligned. Such a site's addresses, and an assumed one's, may lie outside
  /// every array.
  bool faulty = false;
  /// Requests that could not be costed. They are not among the trace's requests.
  std::uint64_t unknownRequests = 0;
  /// For an instruction of machine code, its offset in the kernel.
  std::optional<std::uint32_t> pc;
};

/// An instruction that reaches shared memory in a way for which no rule is known, as tensor cores and bulk copies do.
/// It is in no count.
struct UncostedInstruction {
  Location location;
  std::string text;
  std::uint32_t pc = 0;
  /// How many times a warp issued it.
  std::int64_t times = 0;
};

/// One iteration of one loop. Following `outer` gives the values of all the loops around a request.
struct Iteration {
  std::optional<IterationId> outer;
  /// Index into `Trace::loopVariables`.
  std::uint32_t variable = 0;
  /// The loop variable's value in the lowest active lane.
  std::int64_t value = 0;
};

/// Lanes of one warp that wait for each other.
struct WarpBarrier {
  /// The mask as it was given, since the arms of a branch may each call __syncwarp. All lanes if it is unknown.
  LaneMask lanes = allLanes;
  /// It is false for a shuffle, vote or match, which does not order memory accesses.
  bool ordersMemory = true;

  bool operator==(const WarpBarrier&) const = default;
};

/// One request, as one warp issued it at one point of its run.
struct TracedRequest {
  SiteId site = 0;
  PatternId pattern = 0;
  /// How many block barriers the warp has passed.
  std::uint32_t interval = 0;
  /// How many of its `Trace::warpBarriers` the warp has passed.
  std::uint32_t warpInterval = 0;
  /// The iteration of the innermost loop around it, in `Trace::iterations`.
  OptionalId iteration;
  /// The innermost call that the warp was in, where several calls may lead to the site, in `Sources::calls`.
  OptionalId call;
  /// When it was issued, and on what premise, in `Trace::lockstep`.
  MomentId moment = 0;
  /// The lanes of a store, taken in rising order, that provably write what those bytes already hold.
  LaneMask repeats = 0;
  std::uint16_t warp = 0;
  /// This one ran on an assumption that may hold for some threads only, so it proves no bug.
  bool assumed = false;
  bool isVolatile = false;
};

/// A commit of asynchronous copies or a wait for them, as some lanes of one warp ran it. Each thread has its own
/// groups.
struct CopySync {
  enum class Kind : std::uint8_t {
    /// The copies since the last commit become a group, even if there are none.
    Commit,
    /// An unknown number of commits, as in a loop whose bound is unknown.
    Commits,
    /// Waits for all groups but the latest `groupsLeft`. Copies that are not committed stay in flight.
    Wait,
    WaitForAll,
  };

  Kind kind = Kind::Commit;
  std::uint32_t groupsLeft = 0;
  LaneMask lanes = allLanes;
  std::uint16_t warp = 0;
  Location location;
  /// These three are as in a `TracedRequest`.
  MomentId moment = 0;
  std::uint32_t interval = 0;
  std::uint32_t warpInterval = 0;
  /// How many of the trace's requests come before it.
  RequestId position = 0;
};

/// What made a trace.
enum class Reader : std::uint8_t {
  /// The source reader: each access as it is written.
  Source,
  /// The estimate of what the optimiser leaves of those.
  Estimate,
  /// A reader of what the compiler really made.
  MachineCode,
};

/// What a reader knows of a block besides its sites and requests. It hands this to the builder when the run has ended.
struct TraceHeader {
  Reader reader = Reader::Source;
  /// What made the machine code, if that is known: "nvcc 13.0".
  std::string compiler;
  Sources sources;
  Launch launch;
  std::vector<SharedArray> arrays;
  std::vector<std::string> loopVariables;
  std::vector<Iteration> iterations;
  std::vector<Diagnostic> diagnostics;
  /// False if something that may touch shared memory was skipped, unknown or assumed.
  bool complete = true;
  std::vector<UncostedInstruction> uncosted;
  /// False if the block also synchronises in ways that a trace cannot hold, so that no race can be proved.
  bool hasAllBarriers = true;
  /// These two are empty unless some buffer was given data. There is a footprint for each buffer.
  std::shared_ptr<const GlobalWrites> globalWrites;
  std::vector<Footprint> footprints;
};

/// All that one block asked of shared memory, under one reading of its program. A reader makes it with a
/// `TraceBuilder`, and everything else only reads it. rules.h states what holds of every trace.
struct Trace : TraceHeader {
  /// The sites are in the order in which reports list them. For source code that is from top to bottom.
  std::vector<Site> sites;
  /// The distinct requests. Equal requests share one, so that it is costed and measured once.
  std::vector<Request> patterns;
  /// The requests are sorted by barrier interval, then by warp, and then in the order in which the warp issued them.
  std::vector<TracedRequest> requests;
  /// Each warp's barriers, in the order in which it passed them. Cooperative-group tiles that sync side by side have
  /// one barrier each. A barrier that can order nothing new may be left out.
  std::vector<std::vector<WarpBarrier>> warpBarriers;
  /// These are in the same order as the requests. Those before a warp's first copy are left out.
  std::vector<CopySync> copySyncs;
  Lockstep lockstep;

  const Request& patternOf(RequestId request) const { return patterns[requests[request].pattern]; }
  const Site& siteOf(RequestId request) const { return sites[requests[request].site]; }
  /// The name is empty for a site with no array.
  std::string_view arrayNameOf(const Site& site) const {
    return site.array ? std::string_view(arrays[*site.array].name) : "";
  }
  /// Its site's location, with the calls that led this very request there.
  Location locationOf(RequestId request) const;
  /// The run met a limit, and these are the requests that it had issued by then.
  bool isCutShort() const;
};

/// "256", "32 × 8", "8 × 8 × 4"
std::string shapeText(Dim3 shape);

/// "thread 5" in a flat block, else "thread (3, 1)" or "thread (3, 1, 2)".
std::string threadName(Dim3 block, int thread);

/// "y = 8, k = 3", outermost loop first; empty outside loops.
std::string loopValuesOf(const Trace& trace, RequestId request);

/// The element that holds a byte, as the programmer indexes it: "tile[3][17]", "points[5].y".
std::string elementNameAt(const SharedArray& array, Address byte);

/// For each array, whether a store that is not among the trace's requests may have written to it.
std::vector<bool> arraysWithUnseenStores(const Trace& trace);

}  // namespace bankscope
