#pragma once

#include "script/setup/settings.h"

namespace bankscope::script {

/// Returns the `__global__` functions. If a paste has none, and no loose statements either, its first function that
/// uses shared memory counts as the kernel.
std::vector<const Function*> findKernels(const Parsed& parsed);

/// Returns the first that declares shared memory or calls a function that does, or null.
const Function* firstWithSharedMemory(const Parsed& parsed, std::span<const Function* const> functions);

/// Returns the kernel that the settings name, or else the first that uses shared memory. Reports an error if the name
/// is wrong.
const Function* chooseKernel(const Parsed& parsed, std::span<const Function* const> kernels, const Settings& settings);

/// How many dimensions the block is likely to have: 2 if the kernel uses `threadIdx.y`, and 3 if `threadIdx.z`. If
/// `kernel` is null, the whole script is searched, and for the second dimension only.
int dimensionsUsedBy(const Parsed& parsed, const Function* kernel);

/// The kernel's name with its template parameters, such as "reduce<T, N>".
std::string nameWithParameters(const Parsed& parsed, std::span<const Function* const> kernels, const Function& kernel);

}  // namespace bankscope::script
