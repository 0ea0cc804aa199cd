#pragma once

#include <optional>
#include <string>

#include "script/options.h"
#include "toolchain/options.h"

namespace bankscope::io {

/// What the command line asks the window to open with.
struct WindowCall {
  /// A path that exists.
  std::optional<std::string> file;
  /// A script from `-e` or standard input, in place of a file.
  std::optional<std::string> text;
  /// A link to the browser's build, in place of either.
  std::optional<std::string> link;
  ScriptOptions options;
  toolchain::Options tools;
  std::optional<std::string> probe;
  /// A report of Nsight Compute.
  std::optional<std::string> profile;
  /// The folder of a teacher's lessons that is served beside the page.
  std::optional<std::string> course;
};

}  // namespace bankscope::io
