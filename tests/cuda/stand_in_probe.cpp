#include <iostream>
#include <limits>

#include "stand_in_gpus.h"

/// stand-in-probe [never-pairs | busy | no-gpu | outputs-differ | outputs-vary | kernel-faults | kernel-hangs |
/// release-1.0]
int main(int argc, char** argv) try {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  bankscope::test::StandInGpus gpus;
  gpus.neverPairs = mode == "never-pairs";
  if (mode == "busy") gpus.busyCalls = std::numeric_limits<int>::max();
  if (mode == "no-gpu") gpus.list.clear();
  using enum bankscope::test::StandInGpus::Kernels;
  if (mode == "outputs-differ") gpus.kernels = Differ;
  if (mode == "outputs-vary") gpus.kernels = Vary;
  if (mode == "kernel-faults") gpus.kernels = Fault;
  if (mode == "kernel-hangs") gpus.kernels = NeverEnd;
  if (mode == "release-1.0") gpus.list.front().multiprocessors = 0;
  std::ios::sync_with_stdio(false);
  bankscope::probe::serve(std::cin, std::cout, gpus);
  return 0;
} catch (const std::exception&) {
  return 1;
}
