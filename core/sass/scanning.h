#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

// Taking a line of a listing, or of PTX, apart from its front.

namespace bankscope::sass {

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Removes the prefix, if the text begins with it.
inline bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Returns what stands before the first separator, and leaves in `text` what follows it. With no separator, that is all
/// and nothing.
inline std::string_view takeUntil(std::string_view& text, std::string_view separator) {
  const std::size_t at = text.find(separator);
  const std::string_view front = text.substr(0, at);
  text = at == std::string_view::npos ? std::string_view() : text.substr(at + separator.size());
  return front;
}

/// The whole text as a number: "12", "0x1f", "-0x80". One of 64 bits wraps round.
inline std::optional<std::int64_t> numberAt(std::string_view text, int base = 10) {
  const bool negative = consume(text, "-");
  if (consume(text, "0x")) base = 16;
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return static_cast<std::int64_t>(negative ? 0 - number : number);
}

}  // namespace bankscope::sass
