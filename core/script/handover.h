#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "script/options.h"
#include "script/outline.h"
#include "trace/data.h"
#include "trace/kernel_name.h"

// What the source reader can tell a compiler and the reader of machine code about a script, without running its block.
// It asks for little: the settings must be right, and all else is taken as far as it can be read.

namespace bankscope {

/// A number from a setting, or from the host's launch.
struct GivenNumber {
  bool isReal = false;
  /// The size of its own type.
  std::uint32_t bytes = 4;
  std::int64_t integer = 0;
  double real = 0;
};

/// One `arg` setting.
struct GivenArgument {
  /// "n" or "p.width". For a setting by place it is "3" or "0+16".
  std::string name;
  std::optional<std::uint32_t> place;
  /// Where in that parameter the value begins.
  std::optional<std::uint32_t> offset;
  GivenNumber value;
  Location location;
};

/// A parameter that is a number, or such a member of a parameter.
struct DeclaredScalar {
  enum class Kind : std::uint8_t { Integer, Bool, Real, Untracked };

  /// "n" or "p.width".
  std::string name;
  Kind kind = Kind::Integer;
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct DeclaredParameter {
  std::string name;
  /// It is 0 if the type comes from a header that was not read.
  std::uint64_t bytes = 0;
  std::vector<DeclaredScalar> scalars;
  /// What it points to, or what its members do. They have no `place` yet.
  std::vector<Buffer> buffers;
  /// What the host's launch passes.
  std::optional<GivenNumber> launched;
};

/// The chosen kernel, as the source declares it.
struct DeclaredKernel {
  /// Its template arguments are those of the settings, the host's launch and the defaults. One that is not known, or
  /// is a type of the script's own, is empty.
  KernelName name;
  /// "reduce<T, N>"
  std::string generic;
  /// The template arguments of the settings, with the defaults, leave none open.
  bool isFullyNamed = false;
  bool isLaunched = false;
  std::vector<DeclaredParameter> parameters;
  SourceRange heading;
};

/// A script as nvcc must get it, with every line at its own number. The settings are gone, so that a change of theirs
/// changes nothing here. What -D overrides is edited, and a fragment or an index expression is wrapped in a kernel.
struct CompilerInput {
  /// What a wrapped index expression does with its element. Its text calls `bankscope::access(index)`, and whoever
  /// builds it must define that.
  struct Access {
    std::vector<Op> ops;
    /// The width of one request.
    int bytes = 4;
    int elementBytes = 4;
  };

  /// What must come before the text: the macros of -D, and what a wrapped script uses.
  std::string prelude;
  std::string text;
  std::optional<Access> access;
};

struct Handover {
  /// It has no `arguments`, and of `missing` only what the settings need.
  Outline outline;
  /// The script and its headers.
  Sources sources;
  /// Why there is nothing to build or to run. It is empty if all is well.
  std::vector<Diagnostic> errors;

  /// Each is absent if neither a setting nor the host's launch gives it.
  std::optional<Arch> arch;
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  std::optional<Dim3> blockIndex;
  std::optional<std::uint64_t> dynamicBytes;
  /// The grid suits the block and the arguments, so that its last block can be checked.
  bool isGridKnown = false;
  /// The block that the source reader takes if none is given.
  std::optional<Dim3> likelyBlock;
  /// The text names only `threadIdx.x`, but works out a thread's linear number, as `tid` and cooperative groups do. Its
  /// machine code reads all three dimensions even so.
  bool numbersThreadsInLine = false;
  /// In the order in which they take effect.
  std::vector<GivenArgument> arguments;
  std::vector<DataSetting> data;
  std::vector<BufferSize> bufferSizes;
  /// The `__device__` and `__constant__` variables outside functions. They are listed only if there is data.
  std::vector<Buffer> variables;

  /// The text of the `kernel` setting, or empty.
  std::string kernelSetting;
  Location kernelLocation;
  std::optional<DeclaredKernel> kernel;
  /// A run of the source reader would be of this very kernel, and is worth trying.
  bool isReadable = false;

  CompilerInput input;
};

Handover readHandover(const SourceFile& script, const ScriptOptions& options, const std::stop_token& stop = {});

}  // namespace bankscope
