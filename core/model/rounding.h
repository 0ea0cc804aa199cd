#pragma once

#include <cstdint>

namespace bankscope {

/// The least multiple of `unit` that is no less than `value`.
constexpr std::uint64_t roundedUp(std::uint64_t value, std::uint64_t unit) { return (value + unit - 1) / unit * unit; }

}  // namespace bankscope
