#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/request.h"
#include "trace/diagnostic.h"
#include "trace/source.h"

namespace bankscope {

/// Indices into the lists of a Trace.
using ArrayId = std::uint32_t;
using SiteId = std::uint32_t;
using PatternId = std::uint32_t;
using RequestId = std::uint32_t;
using LoopStepId = std::uint32_t;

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
  /// Empty for an expression or a fragment.
  std::string kernel;
  Dim3 block{.x = warpLanes};
  Dim3 grid;
  Dim3 blockIndex{0, 0, 0};
  /// With the padding that aligns the dynamic memory, as nvcc counts it. In a trace, arrays start at multiples of 16
  /// bytes, so the last may end a little past the sum of these two.
  std::uint64_t staticBytes = 0;
  std::uint64_t dynamicBytes = 0;

  int warps() const { return static_cast<int>((block.volume() + warpLanes - 1) / warpLanes); }
  std::uint64_t sharedBytes() const { return staticBytes + dynamicBytes; }
};

/// A member of an array's element, where that is a struct.
struct Field {
  std::string name;
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
  /// Where the member is itself an array: of its innermost elements, and outermost first.
  std::uint32_t elementBytes = 0;
  std::vector<std::uint32_t> extents;
};

/// A shared variable, or one of the arrays carved from the dynamic allocation.
struct SharedArray {
  std::string name;
  Address base = 0;
  std::uint32_t bytes = 0;
  /// As the script spells it: "float", "Point".
  std::string elementType;
  std::uint32_t elementBytes = 4;
  /// As declared: the element's, or a wider one that was asked for. At least 16 for the dynamic allocation.
  std::uint32_t alignment = 4;
  /// Outermost first; none for a scalar.
  std::vector<std::uint32_t> extents;
  std::vector<Field> fields;
  bool dynamic = false;
  /// The array of a bare index expression, which is as large as it needs.
  bool implicit = false;
  /// Something that was not analysed may have written to it.
  bool unknownStores = false;
  /// Its name, where it is declared. For a carved array, the pointer's.
  SourceRange declaration;
};

/// The place in the script that issues requests, for one array, operation and width. `a[i] += x` is two.
struct Site {
  SourceRange range;
  /// On one line, and valid UTF-8.
  std::string text;
  /// None where the pointer itself is unknown.
  std::optional<ArrayId> array;
  Op op = Op::Load;
  int bytes = 4;
  /// Under a branch or loop that depends on an unknown value, or with a request that reaches two arrays.
  bool assumed = false;
  /// No exact rule exists for what it does.
  bool estimate = false;
  /// Some request was out of bounds or misaligned. Such a site's addresses, and an assumed one's, may lie outside
  /// every array.
  bool faulty = false;
  /// Requests that could not be costed. They are not among the trace's requests.
  std::uint64_t unknownRequests = 0;
};

/// One round of one loop. Following `outer` gives the values of all the loops around a request.
struct LoopStep {
  std::optional<LoopStepId> outer;
  /// Index into `Trace::loopVariables`.
  std::uint32_t variable = 0;
  /// In the lowest active lane.
  std::int64_t value = 0;
};

/// Straight-line or unrolled code. It goes on after the stretches inside it. Stretch 0 is the kernel's body.
struct Stretch {
  std::optional<std::uint32_t> outer;
  /// A round of a loop that stays a loop, or a few unrolled together; otherwise an arm of a branch.
  bool round = false;
};

/// For `CompilerFacts::usedBytes`.
inline constexpr std::uint16_t allBytesUsed = 0xffff;

/// What a compiler could know of a request, to which thread indices and arguments are variables.
struct CompilerFacts {
  /// Index into `Trace::stretches`. Warps share them.
  std::uint32_t stretch = 0;
  /// The address is a symbolic base plus `offset`. Equal bases are provably the same value; 0 stands for none.
  std::uint32_t base = 0;
  /// Includes the array's own address.
  std::int32_t offset = 0;
  /// Counts what a compiler moves no access across: __syncwarp, fences, and asm that clobbers memory.
  std::uint16_t fences = 0;
  /// Counts the ends of loops that stay loops, and floating divisions and square roots, which hide a call.
  std::uint16_t jumps = 0;
  /// A bit for each byte of a loaded vector or struct that the script goes on to name.
  std::uint16_t usedBytes = allBytesUsed;
  /// The power of two, up to 16, that provably divides the base alone.
  std::uint8_t alignment = 1;
  bool isVolatile = false;
};

/// Lanes of one warp that wait for each other.
struct WarpBarrier {
  /// The mask as it was given, since the arms of a branch may each call __syncwarp. All lanes if it is unknown.
  LaneMask lanes = allLanes;
  /// False for a shuffle, vote or match, which promises no order of memory.
  bool ordersMemory = true;

  bool operator==(const WarpBarrier&) const = default;
};

struct TracedRequest {
  SiteId site = 0;
  PatternId pattern = 0;
  /// Block barriers that the warp has passed.
  std::uint32_t interval = 0;
  /// How many of its `Trace::warpBarriers` the warp has passed.
  std::uint32_t warpInterval = 0;
  std::optional<LoopStepId> loopStep;
  CompilerFacts facts;
  /// The lanes of a store, taken in rising order, that provably write what those bytes already hold.
  LaneMask repeats = 0;
  std::uint16_t warp = 0;
  /// This one ran on an assumption, so it proves no bug.
  bool assumed = false;
};

/// All that one block asked of shared memory. A front end makes it; all else reads it.
struct Trace {
  std::vector<SourceFile> files;
  Launch launch;
  std::vector<SharedArray> arrays;
  /// In source order.
  std::vector<Site> sites;
  /// Each distinct request once. All are valid for `launch.arch`, and none is without an active lane.
  std::vector<Request> patterns;
  /// Barrier interval by barrier interval, and for each warp in the order it issued them.
  std::vector<TracedRequest> requests;
  /// For each warp, in the order it passed them. Tiles that sync side by side have one each. Those that can order
  /// nothing new are left out.
  std::vector<std::vector<WarpBarrier>> warpBarriers;
  std::vector<std::string> loopVariables;
  std::vector<LoopStep> loopSteps;
  std::vector<Stretch> stretches{Stretch{}};
  std::vector<Diagnostic> diagnostics;
  /// False if something that may touch shared memory was skipped, unknown or assumed.
  bool complete = true;

  const Request& patternOf(RequestId request) const { return patterns[requests[request].pattern]; }
  const Site& siteOf(RequestId request) const { return sites[requests[request].site]; }
  LineColumn startOf(SourceRange range) const { return lineColumnAt(files[range.file].text, range.begin); }
};

/// "256", "32 × 8", "8 × 8 × 4"
std::string shapeText(Dim3 shape);

/// "thread 5" in a flat block, else "thread (3, 1)" or "thread (3, 1, 2)".
std::string threadName(Dim3 block, int thread);

/// "line 8", or "line 8 of tile.cuh" if that is not the file it is seen from.
std::string lineNameOf(const Trace& trace, SourceRange range, std::uint32_t seenFromFile = 0);

/// "y = 8, k = 3", outermost loop first; empty outside loops.
std::string loopValuesOf(const Trace& trace, RequestId request);

/// The element that holds a byte, as the programmer indexes it: "tile[3][17]", "points[5].y".
std::string elementNameAt(const SharedArray& array, Address byte);

}  // namespace bankscope
