#include <iostream>

#include "cli/command_line.h"

int main(int argc, char** argv) {
  const bankscope::cli::Console console{std::cin, std::cout, std::cerr};
  return bankscope::cli::runCommandLine({argv + 1, argv + argc}, console, [&](const bankscope::cli::WindowCall&) {
    return static_cast<int>(console.fail("this build has no window"));
  });
}
