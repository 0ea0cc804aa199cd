#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "trace/source.h"

// A launch script holds the settings for a file beside it, which it includes. That file may be source or machine code.

namespace bankscope::toolchain {

/// "gemm.bankscope.cu" for "gemm.cu", and "gemm.cubin.bankscope.cu" for "gemm.cubin".
std::filesystem::path launchScriptFor(const std::filesystem::path& file);

struct LaunchedFile {
  /// As the `#include` spells it.
  std::string name;
  std::filesystem::path path;
  /// The line of the `#include`, without its ending.
  ByteRange directive;
};

/// The file that a script is named after, and includes.
std::optional<LaunchedFile> launchedSourceOf(const SourceFile& script);

/// The file of machine code that a script without a kernel of its own includes. One that is missing is known by the
/// ending of its name. The script may have any name.
std::optional<LaunchedFile> launchedCodeOf(const SourceFile& script);

}  // namespace bankscope::toolchain
