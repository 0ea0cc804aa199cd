#pragma once

#include <string>

#include "model/arch.h"
#include "script/preprocess/macros.h"

namespace bankscope::script {

/// A macro that nvcc or its headers define for every GPU, or one that makes HIP read as CUDA. Null for any other name.
const Macro* predefinedMacro(std::string_view name);

/// The macros that nvcc defines for this GPU. Each line is what would follow `#define`.
std::string macrosFor(const Arch& arch);

/// Whether the name is one that `macrosFor` gives for some GPU.
inline bool dependsOnArch(std::string_view name) { return name.starts_with("__CUDA_ARCH"); }

}  // namespace bankscope::script
