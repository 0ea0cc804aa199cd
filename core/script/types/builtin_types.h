#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace bankscope::script {

/// What the name of a type from C++ or CUDA's headers stands for.
struct BuiltinType {
  /// The usual name of the scalar type, which for a vector is that of its components.
  std::string_view scalar;
  /// The number of a vector's components, or 0 for a scalar.
  std::uint32_t components = 0;
  /// This is set only where the alignment does not follow from the other two.
  std::uint32_t alignment = 0;
};

std::optional<BuiltinType> builtinTypeNamed(std::string_view name);
inline bool isBuiltinType(std::string_view name) { return builtinTypeNamed(name).has_value(); }

/// The usual name of the type that these keywords spell in any order, such as "unsigned long" for `long unsigned int`.
std::string_view typeNamedBy(std::span<const std::string_view> keywords);

}  // namespace bankscope::script
