#include "cli/toolchain_flags.h"

namespace bankscope::cli {

void declareToolFlags(Flags& flags, toolchain::Options& options) {
  const auto setTimeLimit = [&options](const std::string& text) {
    constexpr double day = 24 * 60 * 60;
    return numberIn(text, 0.001, day).map([&](double seconds) {
      options.timeLimit = std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
    });
  };
  flags.push_back({"--nvcc", "PATH", "Use this nvcc, and look beside it for the other tools", textInto(options.nvcc),
                   false, toolchainGroup});
  flags.push_back({"--compile-timeout", "SECONDS", "How long each tool may run (default 120)", setTimeLimit, false,
                   toolchainGroup});
}

void declareNvccFlags(Flags& flags, toolchain::Options& options) {
  const auto addOption = [&options](const std::string& text) -> SetResult {
    options.nvccOptions.push_back(text);
    return {};
  };
  flags.push_back({"--nvcc-option", "TEXT", "Give nvcc this too; may be repeated", addOption, false, toolchainGroup});
  flags.push_back({"--compile-commands", "FILE", "Take the file's folders and macros from this compile_commands.json",
                   textInto(options.compileCommands), false, toolchainGroup});
}

}  // namespace bankscope::cli
