#include "edit/constants.h"

#include <algorithm>
#include <bit>
#include <cctype>

#include <fmt/format.h>

#include "edit/text_edit.h"
#include "edit/tokens.h"

namespace bankscope {
namespace {

/// Spells a value with the base and the suffix of an existing number: 32 like `0x10u` is `0x20u`.
std::string spelledLike(std::string_view number, std::int64_t value) {
  const std::string_view suffix = number.substr(number.find_last_not_of("uUlL") + 1);
  if (value < 0) return std::to_string(value);
  const char base = number.size() > 2 && number[0] == '0' ? number[1] : ' ';
  if (base == 'b' || base == 'B') return fmt::format("0{}{:b}{}", base, value, suffix);
  if (base != 'x' && base != 'X') return fmt::format("{}{}", value, suffix);
  if (number.find_first_of("ABCDEF") != std::string_view::npos) return fmt::format("0{}{:X}{}", base, value, suffix);
  return fmt::format("0{}{:x}{}", base, value, suffix);
}

/// Whether one of the words stands between this token and the start of its statement.
bool follows(const Tokens& tokens, int token, std::initializer_list<std::string_view> words) {
  for (int at = token - 1; at >= 0 && !isAnyOf(tokens[at], {";", "{", "}"}); --at) {
    if (tokens.enclosing(at) == tokens.enclosing(token) && isAnyOf(tokens[at], words)) return true;
  }
  return false;
}

/// Finds the initializer of each constant or enumerator of that name that is declared inside braces.
std::vector<SourceRange> innerInitializersOf(const Tokens& tokens, std::string_view name) {
  std::vector<SourceRange> ranges;
  for (const int token : tokens.find(name)) {
    const int braces = tokens.enclosing(token);
    if (!tokens[braces].is("{") || !tokens[token + 1].is("=") || tokens.inDirective(token)) continue;
    if (!follows(tokens, token, {"const", "constexpr"}) && !follows(tokens, braces, {"enum"})) continue;
    Span value{token + 2, token + 2};
    while (value.end < tokens.inside(braces).end && !isAnyOf(tokens[value.end], {",", ";"}))
      value.end = tokens.after(value.end);
    ranges.push_back(tokens.rangeOf(value));
  }
  return ranges;
}

bool mentions(std::string name, std::initializer_list<std::string_view> words) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

SliderRange suitableRange(const ConstantOutline& constant) {
  // The upper end is a power of two, so the range holds still while the value moves within it.
  const auto magnitude = static_cast<std::uint64_t>(std::clamp<std::int64_t>(constant.value, 0, INT64_MAX / 4));
  const auto reach = static_cast<std::int64_t>(std::bit_ceil(magnitude + 1));
  if (mentions(constant.name, {"pad", "skew", "log", "shift", "bits"})) return {0, std::max<std::int64_t>(8, reach)};
  if (mentions(constant.name, {"stride", "step"})) return {0, std::max<std::int64_t>(64, reach)};
  const bool takesZero = constant.value <= 0 || mentions(constant.name, {"offset", "mask"});
  return {takesZero ? 0 : 1, std::max<std::int64_t>(32, reach)};
}

}  // namespace

Edits setConstant(std::string_view text, const ConstantOutline& constant, std::int64_t value) {
  if (value == constant.value || !isInScript(constant.initializer)) return {};
  const Tokens tokens(textIn(text, constant.initializer));
  const Span number = tokens.withoutBrackets(tokens.all());
  const script::Token& last = tokens[number.end - 1];
  const bool plain = constant.literal && last.kind == script::TokenKind::Number;
  const SourceRange range = tokens.rangeOf(number);
  return {{constant.initializer.begin + range.begin, constant.initializer.begin + range.end,
           plain ? spelledLike(last.text, value) : std::to_string(value)}};
}

Edits define(std::string_view text, const Outline& outline, const Definition& definition) {
  Edits edits;
  for (const ConstantOutline& constant : outline.constants) {
    if (constant.name == definition.name && isInScript(constant.initializer)) {
      edits.push_back(replacing(constant.initializer, definition.value));
    }
  }
  if (!edits.empty()) return tidied(text, std::move(edits));

  const Tokens tokens(text);
  for (const MacroDefinition& macro : tokens.macros()) {
    if (!tokens[macro.name].is(definition.name) || macro.parameters) continue;
    edits.push_back(replacing(tokens.rangeOf(macro.body), (macro.body.size() == 0 ? " " : "") + definition.value));
  }
  if (!edits.empty()) return tidied(text, std::move(edits));
  return {insertingLines(text, topOf(text), trimmed(fmt::format("#define {} {}", definition.name, definition.value)))};
}

Edits adoptDefinition(std::string_view text, const Outline& outline, const Definition& definition) {
  const std::vector<SourceRange> inner = innerInitializersOf(Tokens(text), definition.name);
  const bool outlined = std::ranges::count(outline.constants, definition.name, &ConstantOutline::name) > 0;
  Edits edits = outlined || inner.empty() ? define(text, outline, definition) : Edits();
  for (const SourceRange range : inner) {
    if (std::ranges::count(edits, range.begin, &TextEdit::begin) == 0)
      edits.push_back(replacing(range, definition.value));
  }
  return tidied(text, std::move(edits));
}

SliderRange sliderRangeOf(const ConstantOutline& constant) {
  SliderRange range = constant.slider ? *constant.slider : suitableRange(constant);
  if (!constant.slider && constant.value < 0) range.from = -range.to;
  return {std::min(range.from, constant.value), std::max(range.to, constant.value)};
}

}  // namespace bankscope
