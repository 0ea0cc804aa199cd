#pragma once

#include "pipeline/analysis.h"

namespace bankscope {

/// Reads the text as written, estimates it as compiled, and reports on both.
Analysis analyze(SourceFile script, const ScriptOptions& options = {}, const std::stop_token& stop = {});

/// Makes an `Analyzer` that calls `analyze` with these options.
inline Analyzer sourceAnalyzer(ScriptOptions options = {}) { return {analyze, std::move(options)}; }

/// Replaces the estimate with a trace of the same text's machine code. The two traces must number their files alike.
/// An incomplete reading as written is dropped, since it could only mislead beside the exact one.
Analysis withCompiled(Analysis analysis, Trace compiled, const std::stop_token& stop = {});

/// An analysis of a file that could not be read. It holds only that error, and prints as any other does.
Analysis failedAnalysis(std::string fileName, Diagnostic error);

}  // namespace bankscope
