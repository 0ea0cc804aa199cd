#include "explore/fix/types.h"

#include <algorithm>
#include <array>

#include "explore/fix/expressions.h"

namespace bankscope::fixing {
namespace {

/// `long` is left out, since its size depends on the host.
std::optional<std::uint32_t> bytesOfBuiltIn(std::string_view name) {
  using Entry = std::pair<std::string_view, std::uint32_t>;
  constexpr auto entries = std::to_array<Entry>({{"char", 1},
                                                 {"int8_t", 1},
                                                 {"short", 2},
                                                 {"int16_t", 2},
                                                 {"half", 2},
                                                 {"nv_bfloat16", 2},
                                                 {"int", 4},
                                                 {"int32_t", 4},
                                                 {"float", 4},
                                                 {"longlong", 8},
                                                 {"int64_t", 8},
                                                 {"double", 8}});
  if (name.starts_with("__")) name.remove_prefix(2);
  if (name.starts_with('u')) name.remove_prefix(1);
  for (const auto& [scalar, bytes] : entries) {
    if (name == scalar) return bytes;
    const bool isVector = name.size() == scalar.size() + 1 && name.back() >= '1' && name.back() <= '4';
    if (isVector && name.starts_with(scalar)) return bytes * (name.back() - '0');
  }
  return std::nullopt;
}

/// Finds the type that a name stands for, if the file says so exactly once.
std::optional<Span> aliasedType(const Tokens& tokens, std::string_view name) {
  std::vector<Span> types;
  for (const int token : tokens.placesOf(name)) {
    if (tokens[token - 1].is("using") && tokens[token + 1].is("=")) types.push_back(valueAfter(tokens, token + 1));
    int keyword = token - 1;
    while (tokens[keyword].isIdentifier() && !tokens[keyword].is("typedef")) --keyword;
    if (tokens[keyword].is("typedef") && tokens[token + 1].is(";")) types.push_back({keyword + 1, token});
  }
  return types.size() == 1 ? std::optional(types.front()) : std::nullopt;
}

}  // namespace

std::optional<std::uint32_t> bytesOfType(const Tokens& tokens, Span type) {
  constexpr int mostAliases = 8;
  for (int aliases = 0; aliases < mostAliases && type.size() > 0; ++aliases) {
    std::string name;
    for (int token = type.begin; token < type.end; ++token) {
      if (!isAnyOf(tokens[token], {"const", "volatile", "signed", "unsigned", "std", "::"})) name += tokens[token].text;
    }
    if (const std::optional<std::uint32_t> bytes = bytesOfBuiltIn(name.empty() ? "int" : name)) return bytes;
    type = aliasedType(tokens, name).value_or(Span{});
  }
  return std::nullopt;
}

}  // namespace bankscope::fixing
