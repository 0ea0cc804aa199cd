#include "edit/constants.h"

#include <algorithm>
#include <bit>
#include <cctype>

#include <fmt/format.h>

#include "edit/lines.h"
#include "edit/settings.h"
#include "edit/tokens.h"

namespace bankscope {
namespace {

/// The value in the base, and with the suffix, of another number.
std::string spelledLike(std::string_view number, std::int64_t value) {
  const std::string_view suffix = number.substr(number.find_last_not_of("uUlL") + 1);
  if (value < 0) return std::to_string(value);
  const char base = number.size() > 2 && number[0] == '0' ? number[1] : ' ';
  if (base == 'b' || base == 'B') return fmt::format("0{}{:b}{}", base, value, suffix);
  if (base != 'x' && base != 'X') return fmt::format("{}{}", value, suffix);
  if (number.find_first_of("ABCDEF") != std::string_view::npos) return fmt::format("0{}{:X}{}", base, value, suffix);
  return fmt::format("0{}{:x}{}", base, value, suffix);
}

bool mentions(std::string name, std::initializer_list<std::string_view> words) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

SliderRange suitableRange(const ConstantOutline& constant) {
  // Ends are powers of two, so the range holds still while the value moves within it.
  const auto magnitude = static_cast<std::uint64_t>(std::clamp<std::int64_t>(constant.value, 0, INT64_MAX / 4));
  const auto reach = static_cast<std::int64_t>(std::bit_ceil(magnitude + 1));
  if (mentions(constant.name, {"pad", "skew", "log", "shift", "bits"})) return {0, std::max<std::int64_t>(8, reach)};
  if (mentions(constant.name, {"stride", "step"})) return {0, std::max<std::int64_t>(64, reach)};
  const bool takesZero = constant.value <= 0 || mentions(constant.name, {"offset", "mask"});
  return {takesZero ? 0 : 1, std::max<std::int64_t>(32, reach)};
}

Edits declaring(std::string_view text, SourceRange use, std::string_view declaration) {
  const Tokens tokens(text);
  const int used = tokens.at(use.begin);
  std::uint32_t at = topOf(text);
  if (use.file == 0 && used < tokens.size()) {
    const int directive = tokens.directiveOf(used);
    at = tokens[directive == Tokens::none ? tokens.outermostStatementOf(used).begin : directive].range.begin;
    if (isBlank(textIn(text, {0, lineStartAt(text, at), at}))) at = lineStartAt(text, at);
  }
  Edits edits{insertingLines(text, at, fmt::format("{}{}", declaration, declaration.ends_with(';') ? "" : ";"))};
  // An index expression needs no semicolon, but a statement does.
  const script::Token& last = tokens[tokens.size() - 1];
  if (tokens.directiveOf(tokens.size() - 1) == Tokens::none && !last.is(";") && !last.is("}") && tokens.size() > 0) {
    edits.push_back(inserting(last.range.end, ";"));
  }
  return tidied(text, std::move(edits));
}

/// From "reduce<float, 256>", or just "float, 256".
std::string kernelNamed(std::string_view generic, std::string_view answer) {
  const std::string_view name = generic.substr(0, generic.find('<'));
  if (answer.starts_with(name) && answer.ends_with('>')) return std::string(answer);
  return fmt::format("{}<{}>", name, answer);
}

}  // namespace

Edits setConstant(std::string_view text, const ConstantOutline& constant, std::int64_t value) {
  if (value == constant.value || constant.initializer.file != 0) return {};
  const Tokens tokens(textIn(text, constant.initializer));
  Span number = tokens.all();
  while (tokens[number.begin].opens() && tokens.partnerOf(number.begin) == number.end - 1) {
    number = tokens.inside(number.begin);
  }
  const script::Token& last = tokens[number.end - 1];
  const bool plain = constant.literal && last.kind == script::TokenKind::Number;
  const SourceRange range = tokens.rangeOf(number);
  return {{constant.initializer.begin + range.begin, constant.initializer.begin + range.end,
           plain ? spelledLike(last.text, value) : std::to_string(value)}};
}

Edits define(std::string_view text, const Outline& outline, const Definition& definition) {
  Edits edits;
  for (const ConstantOutline& constant : outline.constants) {
    if (constant.name == definition.name && constant.initializer.file == 0) {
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

SliderRange sliderRangeOf(const ConstantOutline& constant) {
  SliderRange range = constant.slider ? *constant.slider : suitableRange(constant);
  if (!constant.slider && constant.value < 0) range.from = -range.to;
  return {std::min(range.from, constant.value), std::max(range.to, constant.value)};
}

Edits answerMissing(std::string_view text, const Outline& outline, const MissingOutline& missing,
                    std::string_view answer) {
  const std::string value(trimmed(answer));
  if (value.empty()) return {};
  switch (missing.kind) {
    case MissingOutline::Kind::Constant: {
      const bool formula = value.find_first_of("+-*/%<>&|^?") != std::string::npos;
      return define(text, outline, {missing.name, formula ? "(" + value + ")" : value});
    }
    case MissingOutline::Kind::Argument:
      return setSetting(text, outline, {"arg", fmt::format("{}, {}", missing.name, value)});
    case MissingOutline::Kind::TemplateArguments:
      return setSetting(text, outline, {"kernel", kernelNamed(missing.name, value)});
    case MissingOutline::Kind::Block:
      return setSetting(text, outline, {"block", value});
    case MissingOutline::Kind::DynamicBytes:
      return setSetting(text, outline, {"dynamic_smem", value});
    case MissingOutline::Kind::Array:
      break;
  }
  return declaring(text, missing.use, value);
}

}  // namespace bankscope
