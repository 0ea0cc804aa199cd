#pragma once

#include "script/setup/settings.h"

namespace bankscope::script {

/// A `long` has 4 bytes on Windows and on 32-bit hosts. If no setting says which, this notes that it was taken as 8: on
/// the GPUs of that era, or where a second run shows that it changes the count. Call it after the block has run.
void noteSizeOfLong(const Parsed& parsed, const Function* kernel, const Settings& settings);

}  // namespace bankscope::script
