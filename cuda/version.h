#pragma once

#include <string_view>

namespace bankscope {

/// Returns the release, such as "1.0.0", which the program and its probe share.
std::string_view releaseVersion();

}  // namespace bankscope
