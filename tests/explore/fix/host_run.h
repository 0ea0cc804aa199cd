#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bankscope::test {

struct HostResult {
  /// Hashes of what the kernels wrote.
  std::string output;
  /// The compiler's first error, or the fact that an access was misaligned or out of bounds.
  std::string failure;
};

/// Builds CUDA files with the host's compiler, and runs each one's `launch(in, out, n)` for two blocks of 64 threads
/// and every `n` from 0 to 3. A file that tests the macro OTHER is also run with that defined.
std::vector<HostResult> runOnHost(const std::vector<std::string>& files, const std::filesystem::path& folder);

}  // namespace bankscope::test
