#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "toolchain/failure.h"

namespace bankscope::toolchain {

inline constexpr std::uintmax_t cubinBytesLimit = std::uintmax_t{256} << 20;

/// A variable of this name that holds a kernel's address marks that kernel.
inline constexpr std::string_view kernelMark = "bankscope_kernel";

/// A cubin, and what its ELF tables say of its kernels.
struct Cubin {
  std::string bytes;
  Capability capability;
  /// The kernels' mangled names, and the index of each in the symbol table.
  std::vector<std::string> kernels;
  std::vector<std::size_t> symbolIndices;
  /// The kernel that `kernelMark` marks, or empty.
  std::string marked;
};

/// Refuses a cubin whose tables or sections reach past its end.
Result<Cubin> readCubin(std::string bytes);

}  // namespace bankscope::toolchain
