#pragma once

#include "script/setup/parsed.h"
#include "trace/kernel_name.h"

// Several kernels may share a name, in different namespaces or as overloads. These functions tell them apart.

namespace bankscope::script {

/// No more kernels than this are listed, or told from others of their name.
inline constexpr std::size_t mostKernelsNamed = 1000;

/// "sort::scan"
std::string qualifiedNameOf(const Program& program, const Function& kernel);

/// The shortest name that tells a kernel from the others: "scan", "sort::scan" or "scan(const int*, size_t)".
KernelName distinctNameOf(const Parsed& parsed, std::span<const Function* const> kernels, const Function& kernel);

/// The types of a kernel's parameters as its symbol spells them, as far as the source tells: aliases of numbers are
/// resolved, and its template parameters are T1, T2 and so on.
std::vector<std::string> resolvedParametersOf(const Parsed& parsed, const Function& kernel);

/// The kernels that a name may mean, in their order. A specialization is among them only if its template has no body.
std::vector<const Function*> kernelsNamed(const Parsed& parsed, std::span<const Function* const> kernels,
                                          const KernelName& wanted);

}  // namespace bankscope::script
