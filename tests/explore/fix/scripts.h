#pragma once

#include <string>
#include <string_view>

#include "explore/fix/fix.h"

namespace bankscope::test {

/// A kernel for 32 × 32 threads `x` and `y`. What stands above it starts on line 2.
std::string kernel(std::string_view above, std::string_view body);

/// One that stores to its array, waits, and loads from it.
std::string transpose(std::string_view above, std::string_view declaration, std::string_view store,
                      std::string_view load);

/// The script must have no error.
FixSearch fixesFor(const std::string& text);

/// The text of the fix of that kind, which must leave no conflict; or else what the search said.
std::string fixed(const std::string& text, LayoutKind kind);

inline std::string padded(const std::string& text) { return fixed(text, LayoutKind::Pad); }
inline std::string swizzled(const std::string& text) { return fixed(text, LayoutKind::Swizzle); }

}  // namespace bankscope::test
