#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace bankscope::toolchain {

enum class CodeKind : std::uint8_t {
  Cubin,
  Ptx,
  /// What nvdisasm prints.
  Listing,
  /// A program, library, object or fat binary, which may hold many cubins.
  Container,
};

/// Tells a file of machine code by its first bytes. There is no kind for any other file, or one that cannot be read.
std::optional<CodeKind> codeKindOf(const std::filesystem::path& file);

}  // namespace bankscope::toolchain
