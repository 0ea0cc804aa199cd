#pragma once

#include <cstdint>
#include <vector>

#include "sass/listing.h"

namespace bankscope::sass {

enum class ParameterKind : std::uint8_t { Unknown, Pointer, Integer, Real };

/// What the kernel's mangled name, or else its PTX, tells of each parameter.
std::vector<ParameterKind> parameterKindsOf(const Listing& listing, const Kernel& kernel);

}  // namespace bankscope::sass
