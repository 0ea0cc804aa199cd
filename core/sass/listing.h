#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

#include "trace/trace.h"

// What `nvdisasm -gi` prints of a cubin, as plain values. The instructions are still text; run.h runs them.

namespace bankscope::sass {

/// The most text that is read as a listing.
inline constexpr std::size_t listingBytesLimit = std::size_t{256} << 20;

inline constexpr std::uint32_t instructionBytes = 16;

struct ListedInstruction {
  /// Its offset in the kernel, in bytes.
  std::uint32_t pc = 0;
  /// With its guard and without its semicolon: "@P0 LDS.64 R2, [R4+0x10]".
  std::string text;
  /// The innermost place in the source, with the calls through which it was inlined. It has no file without -lineinfo.
  Location location;
  /// For a jump through a table, the labels that it may go to.
  std::vector<std::string> targets;
};

/// Bytes of a constant bank. Those that only the loader or the host fills in have no value.
using ConstantBank = std::vector<std::optional<std::uint8_t>>;

struct Parameter {
  /// From the first parameter's address.
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct Kernel {
  /// Its mangled name.
  std::string symbol;
  std::vector<Parameter> parameters;
  /// Where the parameters begin in constant bank 0.
  std::uint32_t parameterBase = 0;
  /// The one shape of block that it can be launched with, as Triton's kernels have.
  std::optional<Dim3> requiredBlock;
  /// From `__launch_bounds__`.
  std::optional<Dim3> largestBlock;
  std::optional<int> registers;
  /// Without the kibibyte that the system keeps for itself.
  std::uint32_t staticBytes = 0;
  /// The kernel, and after it the functions that it calls.
  std::vector<ListedInstruction> code;
  /// For each label, the index in `code` of the instruction that follows it.
  std::map<std::string, std::uint32_t, std::less<>> labels;
  /// Bank 2, which holds the compiler's own constants and its jump tables.
  ConstantBank ownConstants;
};

struct ConstantVariable {
  /// Its mangled name.
  std::string symbol;
  /// Where it begins in its bank. It reaches up to the next one.
  std::size_t offset = 0;
};

struct Listing {
  Arch arch = defaultArch();
  /// "nvcc 13.0", or empty if the listing does not say.
  std::string compiler;
  std::vector<Kernel> kernels;
  /// The files that the line information names, without their text, and with no script among them. Before a run, the
  /// caller may rename them, fill in their text, add more, and say which is the script.
  Sources sources;
  /// The PTX that the code was made from, which names the shared arrays. A cubin built with -lineinfo holds it;
  /// otherwise the caller may fill it in.
  std::string ptx;
  /// Bank 3, which holds the `__constant__` variables.
  ConstantBank userConstants;
  std::vector<ConstantVariable> constantVariables;
  /// The `__device__` variables. Each `offset` is that of its address in bank 4.
  std::vector<ConstantVariable> deviceVariables;
  /// The functions that the code calls and does not hold, such as "vprintf".
  std::vector<std::string> externalFunctions;
  /// The cubin that was disassembled, which a GPU can run. It is null if only the text was at hand.
  std::shared_ptr<const std::string> cubin;
};

/// From compute capability 9.0, machine code finds its shared memory after a kibibyte that the system keeps. A trace
/// counts addresses from there, which leaves every bank as it is.
inline std::uint32_t firstSharedAddress(const Arch& arch) { return arch.capability >= Capability{9, 0} ? 1024 : 0; }

/// Whether a text begins as a listing of machine code does, be it nvdisasm's or cuobjdump's.
bool isListing(std::string_view text);

/// The error has no file, and its message names the line at fault if there is one.
tl::expected<Listing, Diagnostic> parseListing(std::string_view text, const std::stop_token& stop = {});

}  // namespace bankscope::sass
