#include <iostream>

#include "cli/command_line.h"
#include "window/launch.h"

int main(int argc, char** argv) {
  return bankscope::cli::runCommandLine({argv + 1, argv + argc}, {std::cin, std::cout, std::cerr},
                                        bankscope::runWindow);
}
