#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/console.h"
#include "script/script.h"

namespace bankscope::cli {

/// What the window is asked to open with.
struct WindowCall {
  /// A path that exists.
  std::optional<std::string> file;
  /// From `-e` or standard input, in place of a file.
  std::optional<std::string> text;
  ScriptOptions options;
  std::optional<std::string> probe;
};

/// Runs the window until it closes, and gives the exit status.
using OpenWindow = std::function<int(const WindowCall&)>;

/// Runs the command that `arguments` begin with, or else opens the window. They do not include the program's name.
int runCommandLine(const std::vector<std::string>& arguments, const Console& console, const OpenWindow& openWindow);

}  // namespace bankscope::cli
