#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/json.h"
#include "model/request.h"

namespace bankscope::cli {

/// One line of a file of patterns.
struct Pattern {
  /// As JSON text. The line's number, if it has no `id`.
  std::string id;
  Request request;
};

struct PatternFile {
  /// The lines that `arch` can issue.
  std::vector<Pattern> patterns;
  /// Not `Done` if the file or any line was refused.
  ExitStatus status = ExitStatus::Done;
};

/// Reads a path or "-", and prints what is wrong with it.
PatternFile readPatterns(const std::string& path, const Arch& arch, const Console& console);

/// A line of `predict`.
void printPrediction(std::ostream& stream, const Pattern& pattern, const Arch& arch, const Amend& amend = {});

}  // namespace bankscope::cli
