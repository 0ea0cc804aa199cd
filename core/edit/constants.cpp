#include "edit/constants.h"

#include <fmt/format.h>

#include "edit/lines.h"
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

}  // namespace

Edits setConstant(std::string_view text, const ConstantOutline& constant, std::int64_t value) {
  if (value == constant.value || constant.initializer.file != 0) return {};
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

}  // namespace bankscope
