#pragma once

#include <string_view>

namespace bankscope {

/// "1.0.0", for the program and its probe alike.
std::string_view releaseVersion();

}  // namespace bankscope
