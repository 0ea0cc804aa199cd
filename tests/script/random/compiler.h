#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bankscope::test {

/// A small program with one kernel. Each `PROBE(value);` in it accesses the word of shared memory with that number.
struct RandomProgram {
  unsigned seed = 0;
  /// The declarations, and then the kernel with one statement on a line.
  std::vector<std::string> lines;
  /// The word that each probe reaches when the C++ compiler has built the program: all of lane 0's, then lane 1's, and
  /// so on.
  std::vector<int> words;

  /// In `generated`, the lines that start with `> ` belong to the kernel.
  static RandomProgram from(unsigned seed, const std::string& generated);
  /// As a CUDA file.
  std::string text() const;
};

/// Drops the lines that the C++ compiler refuses, and then the programs that have no probe left or are still not valid.
/// Builds and runs the rest together, and fills in their `words`. Throws if that fails.
void runWithCompiler(std::vector<RandomProgram>& programs, const std::string& compiler,
                     const std::filesystem::path& folder);

}  // namespace bankscope::test
