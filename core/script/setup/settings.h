#pragma once

#include "script/setup/parsed.h"

namespace bankscope::script {

/// The values of the settings. Whatever they leave open comes from the host's launch or from a default.
struct Settings {
  Arch arch = defaultArch();
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  std::optional<Dim3> blockIndex;
  std::optional<std::uint64_t> dynamicBytes;
  std::string kernel;
  SourceRange kernelRange;
  std::vector<Value> templateArguments;
  /// The element type of an index expression, or null if it is not set.
  const Type* element = nullptr;
  std::string elementName;
  Op op = Op::Load;
  /// Where to report an operation that does not exist: at the `op` setting, or else at the `element` setting.
  SourceRange opRange;
};

/// The GPU that the last `arch` setting names, if it is valid. This is read before parsing, since `__CUDA_ARCH__`
/// depends on it.
std::optional<Arch> archIn(const Preprocessed& source);

/// Reads all settings but the sliders, reports those that are wrong, and gives the evaluator the values of `arg`.
Settings readSettings(const Parsed& parsed);
/// Reads the `slider` settings. Call it once the outline has its constants.
void readSliders(const Parsed& parsed);

/// Why the GPU cannot launch such a block, if it cannot.
std::optional<std::string> whyNoBlock(Dim3 block, const Arch& arch);

}  // namespace bankscope::script
