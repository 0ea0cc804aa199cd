#pragma once

#include "script/setup/settings.h"

namespace bankscope::script {

/// The `__global__` functions. In a paste that has none and no statements either, the first that uses shared memory.
std::vector<const Function*> findKernels(const Parsed& parsed);

/// The one that the settings name, or else the first that uses shared memory. Reports a name that is wrong.
const Function* chooseKernel(const Parsed& parsed, std::span<const Function* const> kernels, const Settings& settings);

/// Whether a kernel, or the whole script if that is null, tells threads apart by `threadIdx.y`.
bool usesSecondDimension(const Parsed& parsed, const Function* kernel);

/// "reduce<T, N>"
std::string nameWithParameters(const Function& kernel);

}  // namespace bankscope::script
