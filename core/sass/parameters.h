#pragma once

#include <cstdint>
#include <vector>

#include "sass/run.h"

namespace bankscope::sass {

enum class ParameterKind : std::uint8_t { Unknown, Pointer, Integer, Real };

/// What the kernel's mangled name, or else its PTX, tells of each parameter.
std::vector<ParameterKind> parameterKindsOf(const Listing& listing, const Kernel& kernel);

/// The pointers that the source declares, that the mangled name or the PTX shows, or that a `data` setting names by
/// place.
std::vector<PointerParameter> pointersOf(const Listing& listing, const Kernel& kernel, const KernelCall& call);

}  // namespace bankscope::sass
