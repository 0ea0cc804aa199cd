#pragma once

#include <string>
#include <vector>

namespace bankscope::test {

struct CommandResult {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs `bankscope ARGUMENTS` inside this process. Throws if that would open the window.
CommandResult runCommand(const std::vector<std::string>& arguments, const std::string& input = "");

/// Runs the built program with no display. A crash is status -1.
CommandResult runProgram(const std::vector<std::string>& arguments, const std::string& input = "");

}  // namespace bankscope::test
