#pragma once

#include <QString>
#include <string>
#include <vector>

#include <tl/expected.hpp>

#include "pipeline/analysis.h"
#include "toolchain/options.h"

namespace bankscope {

/// How the window uses the CUDA Toolkit. These come from the user's preferences alone, because nvcc runs what its
/// options tell it to, and a document may be a stranger's.
struct CompilerSettings {
  /// Whether kernels are compiled as they are edited. Files of machine code open either way.
  bool enabled = true;
  /// If it is empty, nvcc is looked for.
  QString nvcc;
  QString options;
  QString compileCommands;

  static CompilerSettings load();
  void save() const;
  /// The command line's flags win over the preferences, and its options are added to theirs.
  CompilerSettings with(const toolchain::Options& flags) const;

  toolchain::Options tools() const;
  /// Returns the analyzer that compiles. The error names the missing tool, and is empty if compiling is switched off.
  tl::expected<Analyzer, std::string> slowReader() const;
  /// The flags that make a command use the toolkit in the same way.
  std::vector<std::string> flags() const;
};

}  // namespace bankscope
