#pragma once

#include "script/setup/parsed.h"

namespace bankscope::script {

/// The script's file-level integer constants and integer macros, in the order they stand.
std::vector<ConstantOutline> findConstants(const Parsed& parsed);

}  // namespace bankscope::script
