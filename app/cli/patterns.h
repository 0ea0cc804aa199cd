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
  /// The line's `id` as JSON text, or its line number if it has none.
  std::string id;
  Request request;
};

struct PatternFile {
  Arch arch = defaultArch();
  /// The patterns that were read without error, all of which `arch` can issue.
  std::vector<Pattern> patterns;
  /// Not `Done` if a setting, the file or any line was refused.
  ExitStatus status = ExitStatus::Done;
};

/// Reads a file of patterns ("-" is standard input) for the GPU that the options choose. Prints any errors in the
/// options or in the file.
PatternFile readPatterns(const std::string& path, const ScriptOptions& options, const Console& console);

/// Prints one line of the output of `predict`.
void printPrediction(std::ostream& stream, const Pattern& pattern, const Arch& arch);

/// Prints the prediction for a pattern with its measured timing, as one line of the output of `measure`.
void printMeasuredPattern(std::ostream& stream, const Pattern& pattern, const Arch& arch, const TimingResult& result);

}  // namespace bankscope::cli
