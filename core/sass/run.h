#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "sass/listing.h"
#include "trace/data.h"

// The reader of machine code. It runs one block of a kernel on the CPU, and gives the Trace as compiled.
// docs/architecture.md says how its parts fit together.

namespace bankscope::sass {

/// These bound the time and memory that any kernel can take. Each is stated in docs/sass-reader.md.
namespace limits {
/// Counts each instruction once for every group of a warp's lanes that runs it.
inline constexpr std::int64_t instructions = 50'000'000;
inline constexpr std::size_t requests = 4'000'000;
inline constexpr std::size_t distinctRequests = 500'000;
inline constexpr std::size_t callDepth = 256;
}  // namespace limits

/// What is known of one parameter.
struct Argument {
  /// For messages. Without one, the parameter is named by its place, and a part of a struct by its offset too.
  std::string name;
  /// Its bytes from the lowest. Those that are absent, or past the end, are unknown. A pointer with none is taken
  /// to be aligned and not null.
  std::vector<std::optional<std::uint8_t>> bytes;

  /// An integer, for a parameter of up to 8 bytes.
  static Argument of(std::int64_t value, std::string name = {});
};

/// A parameter that is a pointer, or such a member of one.
struct PointerParameter {
  std::uint32_t place = 0;
  std::uint32_t offset = 0;
  Buffer buffer;
};

struct KernelCall {
  /// The name to report it under.
  std::string name;
  Dim3 block{.x = warpLanes};
  Dim3 grid;
  /// If it is not, a note says so where the count rests on the grid.
  bool isGridGiven = true;
  Dim3 blockIndex{0, 0, 0};
  /// If it is not given and the kernel uses some, it is taken as the bytes that are touched.
  std::optional<std::uint64_t> dynamicBytes;
  /// In the order of the parameters. There may be fewer.
  std::vector<Argument> arguments;
  /// The arrays that the source reader found, if it ran. They lend their shapes to those of the same name and size.
  std::vector<SharedArray> declaredArrays;
  std::vector<DataSetting> data;
  /// What the source declares, if there is any. The machine code itself tells less of types and names.
  std::vector<PointerParameter> pointers;
  std::vector<Buffer> variables;
  /// Ends the advice to give a loop a smaller bound: ", as by lowering 'n' ...".
  std::string adviceOnLimit;
  /// Global accesses matter as shared ones do: their addresses are worked out, and no branch around one is skipped. The
  /// sites are then not marked as resting on data.
  bool findsFootprints = false;
  /// Only `runKernel` sets these two, for its own further runs. See `markDataDependence` and `AtomicOrder`.
  bool hidesData = false;
  bool trustsAtomicResults = true;
};

/// A buffer of the run. It is a parameter's if it has a place, and otherwise a variable.
struct UsedBuffer {
  Buffer buffer;
  /// A variable's mangled name.
  std::string symbol;
  bool isUpdatedAtomically = false;
};

struct KernelRun {
  Trace trace;
  /// The places of the parameters that an address or an assumed branch needs, and that the call does not give.
  std::vector<int> missingParameters;
  /// The buffers whose contents those need.
  std::vector<Buffer> missingData;
  /// The `data` settings that name no buffer, by their numbers.
  std::vector<std::size_t> unmatchedData;
  /// These two are filled only if the call `findsFootprints`. The buffers are in the order of the trace's footprints.
  std::vector<UsedBuffer> buffers;
  /// Those without data whose contents decide an address, in shared or in global memory.
  std::vector<Buffer> addressData;
  /// For each instruction of the kernel, whether any lane ran it.
  std::vector<bool> hasRun;
  /// How many instructions the warps issued, in all.
  std::int64_t instructions = 0;
};

/// The kernel must be one of the listing's. Whatever goes wrong is a diagnostic in the trace; a stop is a `limit`
/// error.
KernelRun runKernel(const Listing& listing, const Kernel& kernel, const KernelCall& call,
                    const std::stop_token& stop = {});

}  // namespace bankscope::sass
