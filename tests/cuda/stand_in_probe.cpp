#include <iostream>
#include <limits>

#include "stand_in_gpus.h"

/// stand-in-probe [never-pairs | busy | no-gpu]
int main(int argc, char** argv) try {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  bankscope::test::StandInGpus gpus;
  gpus.neverPairs = mode == "never-pairs";
  if (mode == "busy") gpus.busyCalls = std::numeric_limits<int>::max();
  if (mode == "no-gpu") gpus.list.clear();
  std::ios::sync_with_stdio(false);
  bankscope::probe::serve(std::cin, std::cout, gpus);
  return 0;
} catch (const std::exception&) {
  return 1;
}
