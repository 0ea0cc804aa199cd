#include <cstdlib>
#include <iostream>
#include <string_view>

#include "cuda_gpus.h"
#include "version.h"

namespace {

constexpr std::string_view usage =
    "usage: bankscope-probe [--help | --version]\n"
    "Times shared-memory requests and kernels on this machine's GPU for Bankscope, which starts it and talks to it in\n"
    "JSON lines on its standard input and output. From another machine:\n"
    "  bankscope devices --probe \"ssh HOST bankscope-probe\"\n";

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 1) {
    std::ios::sync_with_stdio(false);
    const auto gpus = bankscope::probe::cudaGpus();
    // Freeing anything would wait for the kernel that does not end.
    if (!bankscope::probe::serve(std::cin, std::cout, *gpus)) std::_Exit(3);
    return 0;
  }
  const std::string_view argument = argc == 2 ? argv[1] : "";
  if (argument == "--version") {
    std::cout << "bankscope-probe " << bankscope::releaseVersion() << ", protocol " << bankscope::protocol::version
              << '\n';
    return 0;
  }
  const bool asked = argument == "--help" || argument == "-h";
  (asked ? std::cout : std::cerr) << usage;
  return asked ? 0 : 2;
} catch (const std::exception& error) {
  std::cerr << "bankscope-probe: " << error.what() << '\n';
  return 3;
}
