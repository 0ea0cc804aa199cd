#pragma once

#include <filesystem>

#include <tl/expected.hpp>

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

/// Adds the macros and the folders that nvcc's options give that script, for a reading of its source alone.
ScriptOptions asNvccWouldRead(const std::string& scriptName, const Options& tools, ScriptOptions options);

/// Reads a kernel of a file that `codeKindOf` recognises. The script that it is handed holds only settings, and may be
/// empty. `outline.kernels` lists the file's kernels even if none is chosen yet, which is a `setting` error.
Analyzer machineCodeAnalyzer(std::filesystem::path file, Options tools, ScriptOptions options = {});

/// The same for a launch script, whose `#include` names the file.
Analyzer launchedCodeAnalyzer(Options tools, ScriptOptions options = {});

/// The file of machine code that a launch script names. A document may name only a file in its own folder or below.
tl::expected<std::filesystem::path, Diagnostic> codeFileOf(const SourceFile& script);

struct ListedKernel {
  /// The shortest name by which the `kernel` setting finds it.
  std::string name;
  std::string symbol;
  /// The GPUs that a program, library or object holds it for, such as "sm_90a". Other files give none.
  std::vector<std::string> targets;
};

/// Lists the kernels in a file of machine code, and disassembles none.
tl::expected<std::vector<ListedKernel>, Diagnostic> kernelsIn(const std::filesystem::path& file, const Options& tools);

}  // namespace bankscope::toolchain
