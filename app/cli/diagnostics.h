#pragma once

#include <iosfwd>
#include <span>
#include <string>

#include "pipeline/analysis.h"

namespace bankscope::cli {

/// "transpose.cu:10:84", or as much of that as is known.
std::string placeOf(const Sources& sources, const Location& location);

/// The location's line with its number, and under it a caret. Of a long line, only the part around the caret is given.
/// Empty if the location has no bytes.
std::string excerptOf(const Sources& sources, const Location& location);

/// As a compiler prints them: `file:line:column: severity: message [code]`, then the excerpt.
void printDiagnostics(std::ostream& stream, const Sources& sources, std::span<const Diagnostic> diagnostics);

inline void printDiagnostics(std::ostream& stream, const Analysis& analysis) {
  printDiagnostics(stream, analysis.written.trace.sources, analysis.written.report.diagnostics);
}

}  // namespace bankscope::cli
