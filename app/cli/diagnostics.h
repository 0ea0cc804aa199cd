#pragma once

#include <iosfwd>
#include <span>
#include <string>

#include "pipeline/analysis.h"

namespace bankscope::cli {

/// "transpose.cu:10:84", or as much of that as is known.
std::string placeOf(const Sources& sources, const Location& location);

/// Returns the location's source line, numbered, with a caret under it. A long line is cut to the part around the
/// caret. The result is empty if the location has no byte range.
std::string excerptOf(const Sources& sources, const Location& location);

/// Prints diagnostics as a compiler does: `file:line:column: severity: message [code]`, then the excerpt.
void printDiagnostics(std::ostream& stream, const Sources& sources, std::span<const Diagnostic> diagnostics);

inline void printDiagnostics(std::ostream& stream, const Analysis& analysis) {
  printDiagnostics(stream, analysis.leading().trace.sources, analysis.leading().report.diagnostics);
}

}  // namespace bankscope::cli
