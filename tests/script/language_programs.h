#pragma once

#include <functional>
#include <vector>

/// A file of tests/data/language, and what the C++ compiler makes of it.
struct LanguageProgram {
  /// Relative to that folder.
  const char* path;
  /// Null for a program that is only compiled.
  void (*thread)();
};

/// Both lists are written by CMakeLists.txt. The second has the files of not_analysed/.
extern const std::vector<LanguageProgram> analysedPrograms;
extern const std::vector<LanguageProgram> unanalysedPrograms;

/// Runs one lane on the calling thread, and returns the index in `s` of the last access marked with `PROBE`.
/// `barrier` must wait for the other lanes.
int runLanguageProgram(const LanguageProgram& program, int lane, const std::function<void()>& barrier);
