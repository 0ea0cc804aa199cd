#pragma once

#include <string>

#include "model/lanes.h"

namespace bankscope::explaining {

/// "four", "16"
std::string spelled(int number);

/// To open a sentence about two lanes or more: "Lanes 0, 8, 16 and 24", "Lanes 0 to 7", "All 32 lanes".
std::string lanesPhrase(LaneMask lanes);

/// "bank 4", "banks 4 and 5", "banks 4 to 7"
std::string banksPhrase(int first, int count);

}  // namespace bankscope::explaining
