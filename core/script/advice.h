#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

namespace bankscope::script {

/// The cure for a constant that is missing, to end a message with.
inline std::string adviceToDefine(std::string_view name) {
  return fmt::format("give it a value with #define {} ...", name);
}

}  // namespace bankscope::script
