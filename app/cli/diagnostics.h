#pragma once

#include <iosfwd>
#include <span>
#include <string>

#include "analysis/analysis.h"

namespace bankscope::cli {

/// "transpose.cu:10:84"
std::string placeOf(std::span<const SourceFile> files, SourceRange range);

/// The range's line with its number, and under it a caret. Of a long line, only the part around the caret.
std::string excerptOf(std::span<const SourceFile> files, SourceRange range);

/// As a compiler prints them: `file:line:column: severity: message [code]`, then the excerpt.
void printDiagnostics(std::ostream& stream, std::span<const SourceFile> files, std::span<const Diagnostic> diagnostics);

inline void printDiagnostics(std::ostream& stream, const Analysis& analysis) {
  printDiagnostics(stream, analysis.trace.files, analysis.report.diagnostics);
}

}  // namespace bankscope::cli
