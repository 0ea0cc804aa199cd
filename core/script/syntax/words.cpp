#include "script/syntax/words.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include <fmt/format.h>

namespace bankscope::script {
namespace {

using Words = std::unordered_set<std::string_view>;

struct Lookalike {
  std::string_view bytes;
  std::string_view what;
  std::string_view meant;
};

constexpr auto lookalikes = std::to_array<Lookalike>({{"\u2212", "a typographic minus", "-"},
                                                      {"\u2013", "a typographic dash, not a minus", "-"},
                                                      {"\u2014", "a typographic dash, not a minus", "-"},
                                                      {"\u2010", "a typographic hyphen, not a minus", "-"},
                                                      {"\u2011", "a typographic hyphen, not a minus", "-"},
                                                      {"\u00D7", "a multiplication sign", "*"},
                                                      {"\u2217", "a typographic asterisk", "*"},
                                                      {"\u00F7", "a division sign", "/"},
                                                      {"\u2264", "a typographic sign", "<="},
                                                      {"\u2265", "a typographic sign", ">="},
                                                      {"\u2260", "a typographic sign", "!="},
                                                      {"\u201C", "a typographic quote", "\""},
                                                      {"\u201D", "a typographic quote", "\""},
                                                      {"\u2018", "a typographic quote", "'"},
                                                      {"\u2019", "a typographic quote", "'"},
                                                      {"\u037E", "a Greek question mark", ";"},
                                                      {"\uFF1B", "a full-width semicolon", ";"},
                                                      {"\uFF0C", "a full-width comma", ","},
                                                      {"\uFF08", "a full-width bracket", "("},
                                                      {"\uFF09", "a full-width bracket", ")"}});

}  // namespace

bool isTypeKeyword(std::string_view word) {
  static const Words words{"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"};
  return words.contains(word);
}

bool isSpecifier(std::string_view word) {
  static const Words words{
      "const",       "volatile",        "constexpr",         "consteval",    "constinit",  "static",     "extern",
      "inline",      "register",        "mutable",           "explicit",     "friend",     "virtual",    "typedef",
      "typename",    "thread_local",    "__shared__",        "__constant__", "__device__", "__global__", "__host__",
      "__managed__", "__forceinline__", "__forceinline",     "__noinline__", "__inline__", "__inline",   "__restrict__",
      "__restrict",  "restrict",        "__grid_constant__", "__volatile__"};
  return words.contains(word);
}

bool isAttribute(std::string_view word) {
  static const Words words{"alignas",    "__align__",         "__builtin_align__", "__attribute__",
                           "__declspec", "__launch_bounds__", "__maxnreg__",       "__cluster_dims__"};
  return words.contains(word);
}

bool isTag(std::string_view word) { return word == "struct" || word == "class" || word == "union" || word == "enum"; }

bool isKeyword(std::string_view word) {
  static const Words words{"if",        "else",  "for",       "while",  "do",       "switch",      "case",
                           "default",   "break", "continue",  "return", "goto",     "sizeof",      "alignof",
                           "template",  "using", "namespace", "auto",   "decltype", "true",        "false",
                           "nullptr",   "this",  "try",       "throw",  "asm",      "static_cast", "reinterpret_cast",
                           "const_cast"};
  return words.contains(word) || isTypeKeyword(word) || isSpecifier(word) || isAttribute(word) || isTag(word);
}

bool isBuiltinVariable(std::string_view word) {
  static const Words words{"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize", "tid",
                           "lane",      "warp",     "tx",       "ty",      "tz"};
  return words.contains(word);
}

bool looksLikeMacro(std::string_view word) {
  return word.starts_with("__") ||
         (word.size() > 2 && std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; }));
}

std::optional<std::string_view> withEatenUnderscores(std::string_view word) {
  constexpr std::array<std::string_view, 6> qualifiers{"__global__",   "__shared__", "__device__",
                                                       "__constant__", "__host__",   "__forceinline__"};
  const auto bare = [](std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of('_'), text.size()));
    return text.substr(0, text.find_last_not_of('_') + 1);
  };
  const auto* found = std::ranges::find(qualifiers, bare(word), bare);
  if (found == qualifiers.end() || *found == word) return std::nullopt;
  return *found;
}

std::string complaintAbout(const Token& stray) {
  if (const auto* found = std::ranges::find(lookalikes, stray.text, &Lookalike::bytes); found != lookalikes.end()) {
    return fmt::format("'{}' is {}; type '{}' in its place", found->bytes, found->what, found->meant);
  }
  if (stray.is("/*")) return "this comment is never closed";
  if (stray.is("\"") || stray.is("'")) return "this quote is never closed";
  const auto byte = static_cast<unsigned char>(stray.text.front());
  if (byte > ' ' && byte <= '~') return fmt::format("stray '{}' in the code", stray.text.front());
  return fmt::format("stray character in the code (byte 0x{:02X}); outside comments, C++ is ASCII", byte);
}

}  // namespace bankscope::script
