#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "script/options.h"
#include "toolchain/failure.h"
#include "toolchain/options.h"

namespace bankscope::toolchain {

/// What compile_commands.json and the user's options add to a build. Folders, macros and files are taken out of the
/// words, since the source reader needs them too, and nvcc's shell must not see them.
struct BuildFlags {
  std::vector<std::filesystem::path> includeFolders;
  std::vector<Definition> definitions;
  /// The headers of `-include`.
  std::vector<std::filesystem::path> firstHeaders;
  /// What goes on nvcc's command line. From compile_commands.json, that is only a fixed list of harmless flags.
  std::vector<std::string> words;
};

Result<BuildFlags> buildFlagsFor(const std::filesystem::path& script, const Options& options);

}  // namespace bankscope::toolchain
