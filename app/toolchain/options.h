#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace bankscope::toolchain {

/// How the CUDA Toolkit is to be used. Only the user's flags and preferences give these, and never a document.
struct Options {
  /// If it is empty, nvcc is looked for.
  std::filesystem::path nvcc;
  /// Each is split into words as a shell would split it.
  std::vector<std::string> nvccOptions;
  /// A compile_commands.json, or empty.
  std::filesystem::path compileCommands;
  /// How long one run of one tool may take.
  std::chrono::milliseconds timeLimit = std::chrono::minutes(2);
  /// If it is empty, builds are kept in `bankscope` under the user's folder for caches.
  std::filesystem::path cacheFolder;
};

}  // namespace bankscope::toolchain
