#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace bankscope::toolchain {

enum class CodeKind : std::uint8_t {
  Cubin,
  Ptx,
  /// What nvdisasm prints.
  Listing,
  /// A program, library, object or fat binary, which may hold many cubins.
  Container,
};

/// CuPy's cache puts a digest before each cubin, and drops its last byte, a zero. This undoes both, and leaves any
/// other file as it is.
std::string restoredFromCupy(std::string file);

/// Tells a file of machine code by its first bytes. There is no kind for any other file, or one that cannot be read.
std::optional<CodeKind> codeKindOf(const std::filesystem::path& file);

}  // namespace bankscope::toolchain
