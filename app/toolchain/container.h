#pragma once

#include "toolchain/toolkit.h"

// Programs, libraries and objects, which cuobjdump opens.

namespace bankscope::toolchain {

/// One of a container's cubins.
struct ContainedCubin {
  /// Its number among them all, from 1.
  std::size_t number = 0;
  /// "sm_90a"
  std::string target;
  std::vector<std::string> kernels;
};

/// Lists the cubins without extracting or disassembling any.
Result<std::vector<ContainedCubin>> cubinsIn(const Toolkit& toolkit, const std::filesystem::path& container);

/// Extracts the cubin of that number, which must hold the kernel.
Result<Cubin> extracted(const Toolkit& toolkit, const std::filesystem::path& container, std::size_t number,
                        const std::string& kernel);

/// The text of each PTX module.
Result<std::vector<std::string>> ptxIn(const Toolkit& toolkit, const std::filesystem::path& container);

}  // namespace bankscope::toolchain
