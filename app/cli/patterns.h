#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "model/request.h"
#include "replay/timing.h"
#include "script/options.h"

namespace bankscope::cli {

/// One line of a file of patterns.
struct Pattern {
  /// As JSON text. The line's number, if it has no `id`.
  std::string id;
  Request request;
};

struct PatternFile {
  Arch arch = defaultArch();
  /// The lines that `arch` can issue.
  std::vector<Pattern> patterns;
  /// Not `Done` if a setting, the file or any line was refused.
  ExitStatus status = ExitStatus::Done;
};

/// Reads a path or "-" for the GPU that the options' settings choose, and prints what is wrong with either.
PatternFile readPatterns(const std::string& path, const ScriptOptions& options, const Console& console);

/// A line of `predict`.
void printPrediction(std::ostream& stream, const Pattern& pattern, const Arch& arch);

/// The same, with what was measured.
void printMeasuredPattern(std::ostream& stream, const Pattern& pattern, const Arch& arch, const TimingResult& result);

}  // namespace bankscope::cli
