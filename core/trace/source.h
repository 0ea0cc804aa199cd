#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "trace/text.h"

namespace bankscope {

/// A file's bytes as they were read, a byte-order mark and carriage returns included.
struct SourceFile {
  /// The path as the user gave it, in UTF-8; includes are looked for beside it.
  std::string name;
  std::string text;
};

/// Bytes `begin` to `end` of one of a trace's files. File 0 is the script itself.
struct SourceRange {
  std::uint32_t file = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  auto operator<=>(const SourceRange&) const = default;
};

inline std::string_view textIn(std::string_view text, SourceRange range) {
  return text.substr(range.begin, range.end - range.begin);
}

}  // namespace bankscope
