#pragma once

#include "script/handover.h"
#include "toolchain/build_flags.h"
#include "toolchain/toolkit.h"

namespace bankscope::toolchain {

/// One run of nvcc.
///
/// nvcc passes its arguments on through a shell. So its command line holds only fixed words and `flags.words`. The
/// text, the macros and the instance are written into files with fixed names, and each folder is reached through a
/// link.
struct NvccJob {
  CompilerInput input;
  /// Where `#include "..."` looks first.
  std::filesystem::path scriptFolder;
  BuildFlags flags;
  /// As in `ScriptOptions`.
  std::vector<SourceFile> unsavedHeaders;
  /// The macros that no header may define again, because the user has given them.
  std::vector<std::string> fixedMacros;
  Arch arch = defaultArch();
  /// A template's instance to build and mark, such as "scan<int, 4>", or empty.
  std::string instance;
};

Result<Cubin> compiled(const Toolkit& toolkit, const NvccJob& job);

/// Gives the files in the line information of what `compiled` made their real names, as `MachineCode` wants them.
void restoreFileNames(Sources& sources, const NvccJob& job);

}  // namespace bankscope::toolchain
