#pragma once

#include <cstdint>
#include <string>

namespace bankscope::test {

/// The launch of every random kernel. The block ends in a part of a warp.
inline constexpr int randomThreads = 40;
struct RandomArguments {
  std::int32_t a = -77;
  std::uint32_t b = 1234567;
  std::int64_t c = 0x123456789ab;
  float x = 2.75F;
  double y = -1234.5625;
};

/// The kernels `k0`, `k1` and so on, in the terms of tests/data/sass/random_prelude.cuh. Every fourth also reads global
/// memory, which the reader cannot know.
std::string randomKernels(std::uint32_t seed, int count);

inline bool readsData(int kernel) { return kernel % 4 == 3; }

}  // namespace bankscope::test
