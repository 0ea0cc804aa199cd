#pragma once

#include "script/setup/settings.h"

namespace bankscope::script {

/// Call this after the block has run. It adds a note for each setting that names nothing, or has no effect.
void noteUnusedSettings(const Parsed& parsed, const Function* kernel, const Settings& settings);

}  // namespace bankscope::script
