#pragma once

#include "pipeline/analysis.h"

namespace bankscope {

/// Reads the text as written, estimates it as compiled, and reports on both.
Analysis analyze(SourceFile script, const ScriptOptions& options = {}, const std::stop_token& stop = {});

/// Makes an `Analyzer` that calls `analyze` with these options.
inline Analyzer sourceAnalyzer(ScriptOptions options = {}) { return {analyze, std::move(options)}; }

/// Puts a trace of the same text's machine code in the estimate's place. Its first files must be those of the
/// reading as written, which is emptied unless it is complete.
Analysis withCompiled(Analysis analysis, Trace compiled, const std::stop_token& stop = {});

/// An analysis of a file that could not be read. It holds only that error, and prints as any other does.
Analysis failedAnalysis(std::string fileName, Diagnostic error);

}  // namespace bankscope
