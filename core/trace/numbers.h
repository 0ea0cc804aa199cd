#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bankscope {

/// "1,024"
std::string grouped(std::int64_t number);

/// "1 wavefront", "1,024 wavefronts"
std::string counted(std::int64_t number, std::string_view noun);

}  // namespace bankscope
