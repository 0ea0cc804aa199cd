#pragma once

#include <filesystem>

#include "pipeline/analysis.h"
#include "toolchain/options.h"

// The way from a text or a file to the exact reading, through the tools of the CUDA Toolkit.
//
// Both analyzers may be called from any thread, and need no event loop. They block while a tool runs, and return soon
// after a request to stop. Their analyses are always `isExact()`. If a tool is missing or fails, or nvcc finds errors,
// the reading as compiled is broken and has the diagnostics.

namespace bankscope::toolchain {

/// Reads a script as written, builds it with nvcc, and reads that as compiled. The text need not be saved, and its
/// name only says where its headers are.
Analyzer compilingAnalyzer(Options tools, ScriptOptions options = {});

/// Reads a kernel of a file that `codeKindOf` recognises. The script that it is handed holds only settings, and may be
/// empty. `outline.kernels` lists the file's kernels even if none is chosen yet, which is a `setting` error.
Analyzer machineCodeAnalyzer(std::filesystem::path file, Options tools, ScriptOptions options = {});

}  // namespace bankscope::toolchain
