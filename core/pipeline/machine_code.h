#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sass/listing.h"

// What the tools of the CUDA Toolkit deliver, as plain values. In both kinds of `Sources` here, the file that `script`
// marks stands for the script, and a file without a name is one that Bankscope wrote around it.

namespace bankscope {

struct MachineCode {
  /// It holds only the chosen kernel.
  sass::Listing listing;
  /// What the report calls that kernel. It is empty for an expression or a fragment.
  std::string name;
  /// The launch that came with the code, as in Triton's JSON. The settings win over it.
  std::optional<Dim3> block;
  std::optional<std::uint64_t> dynamicBytes;

  const sass::Kernel& kernel() const { return listing.kernels.front(); }
};

/// Why there is no machine code.
struct BuildFailure {
  BuildFailure() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): most failures are one error with no place.
  BuildFailure(Diagnostic error) : diagnostics{std::move(error)} {}

  Sources sources = Sources::of({});
  std::vector<Diagnostic> diagnostics;
};

}  // namespace bankscope
