#pragma once

#include "script/setup/parsed.h"

namespace bankscope::script {

/// What the settings say. What they leave open comes from a launch or a default.
struct Settings {
  Arch arch = defaultArch();
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  std::optional<Dim3> blockIndex;
  std::optional<std::uint64_t> dynamicBytes;
  std::string kernel;
  SourceRange kernelRange;
  std::vector<Value> templateArguments;
  /// Null where it is not set.
  const Type* element = nullptr;
  std::string elementName;
  Op op = Op::Load;
  /// Of `op`, or else of `element`.
  SourceRange opRange;
};

/// The GPU that the last `arch` names, if it names one. The preprocessor needs it before all else.
std::optional<Arch> archIn(const Preprocessed& source);

/// Reads them all, reports those that are wrong, and gives the evaluator its arguments.
Settings readSettings(const Parsed& parsed);
/// Gives the outline's constants their sliders.
void readSliders(const Parsed& parsed);

/// Why the GPU cannot launch such a block, if it cannot.
std::optional<std::string> whyNoBlock(Dim3 block, const Arch& arch);

}  // namespace bankscope::script
