#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace bankscope::script {

/// What the name of a type from C++ or CUDA's headers stands for.
struct BuiltinType {
  /// The usual name of a scalar: its own, or that of a vector's components.
  std::string_view scalar;
  /// 0 for a scalar.
  std::uint32_t components = 0;
  /// Where it does not follow from those.
  std::uint32_t alignment = 0;
};

std::optional<BuiltinType> builtinTypeNamed(std::string_view name);
inline bool isBuiltinType(std::string_view name) { return builtinTypeNamed(name).has_value(); }

/// The usual name for keywords in any order: "unsigned long" for `long unsigned int`.
std::string_view typeNamedBy(std::span<const std::string_view> keywords);

}  // namespace bankscope::script
