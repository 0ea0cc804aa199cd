#include "script/lex/literals.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <memory>

namespace bankscope::script {
namespace {

std::optional<NumberLiteral> realSpelled(std::string_view text, std::chars_format format) {
  NumberLiteral number{.isReal = true};
  const char* end = std::to_address(text.end());
  const auto [rest, error] = std::from_chars(std::to_address(text.begin()), end, number.real, format);
  if (error == std::errc::result_out_of_range) number.real = std::numeric_limits<double>::infinity();
  const std::string_view suffix(rest, end);
  number.isSingle = suffix == "f";
  if (!suffix.empty() && !number.isSingle && suffix != "l") return std::nullopt;
  return number;
}

std::optional<NumberLiteral> integerSpelled(std::string_view text, int base) {
  NumberLiteral number{.isDecimal = base == 10};
  const char* end = std::to_address(text.end());
  const auto [rest, error] = std::from_chars(std::to_address(text.begin()), end, number.integer, base);
  std::string suffix(rest, end);
  const std::size_t unsigneds = std::erase(suffix, 'u');
  if (error != std::errc() || unsigneds > 1 || !std::string_view("ll").starts_with(suffix)) return std::nullopt;
  number.isUnsigned = unsigneds == 1;
  number.longs = static_cast<int>(suffix.size());
  return number;
}

/// Reads what follows a backslash, and drops it from `rest`.
char takeEscape(std::string_view& rest) {
  const bool hexadecimal = rest.starts_with('x');
  const std::string_view digits = hexadecimal ? rest.substr(1) : rest.substr(0, 3);
  unsigned code = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), code, hexadecimal ? 16 : 8);
  if (error == std::errc()) {
    rest.remove_prefix(end - rest.data());
    return static_cast<char>(code);
  }
  const char letter = rest.front();
  rest.remove_prefix(1);
  const std::size_t known = std::string_view("abtnvfr").find(letter);
  return known == std::string_view::npos ? letter : static_cast<char>('\a' + known);
}

}  // namespace

std::string lowerCaseWithout(std::string_view text, char separator) {
  std::string plain;
  for (const char c : text) {
    if (c != separator) plain += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return plain;
}

std::optional<NumberLiteral> numberSpelled(std::string_view text) {
  const std::string plain = lowerCaseWithout(text, '\'');
  const std::string_view digits = plain;
  if (digits.starts_with("0x")) {
    return digits.find('p') == std::string_view::npos ? integerSpelled(digits.substr(2), 16)
                                                      : realSpelled(digits.substr(2), std::chars_format::hex);
  }
  if (digits.starts_with("0b")) return integerSpelled(digits.substr(2), 2);
  if (digits.find_first_of(".e") != std::string_view::npos) return realSpelled(digits, std::chars_format::general);
  return integerSpelled(digits, digits.starts_with('0') ? 8 : 10);
}

std::string unquoted(std::string_view text) {
  if (text.starts_with('R')) {
    const std::size_t open = text.find('(') + 1;
    return std::string(text.substr(open, text.rfind(')') - open));
  }
  std::string bytes;
  for (std::string_view rest = text.substr(1, text.size() - 2); !rest.empty();) {
    const char c = rest.front();
    rest.remove_prefix(1);
    bytes += c == '\\' && !rest.empty() ? takeEscape(rest) : c;
  }
  return bytes;
}

}  // namespace bankscope::script
