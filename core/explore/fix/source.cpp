#include "explore/fix/source.h"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "explore/fix/definitions.h"

namespace bankscope::fixing {
namespace {

std::optional<std::int64_t> decimalAt(const Tokens& tokens, int token) {
  const std::string_view text = tokens[token].text;
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool octal = text.size() > 1 && text.starts_with('0');
  return error == std::errc{} && end == text.data() + text.size() && !octal ? std::optional(value) : std::nullopt;
}

Span withoutBrackets(const Tokens& tokens, Span span) {
  while (tokens[span.begin].is("(") && tokens.partnerOf(span.begin) == span.end - 1) span = tokens.inside(span.begin);
  return span;
}

/// Whether adding to the expression's last token adds as much to the whole.
bool endsInATerm(const Tokens& tokens, Span expression) {
  if (expression.size() == 1) return true;
  return tokens[expression.end - 2].is("+") && sumFrom(tokens, expression.begin).end >= expression.end;
}

bool bearsOnLayoutOnly(const Source& source, int token) {
  const Tokens& tokens = source.tokens;
  const auto holds = [&](Span span) { return span.holds(token); };
  const auto inUses = [&](const Uses& uses) {
    // What counts the rows as well is the tile's size, not a pad.
    const auto inRows = [&](const std::vector<Span>& extents) {
      return std::any_of(extents.begin() + (extents.size() > 1 ? 1 : 0), extents.end(), holds);
    };
    return std::ranges::any_of(uses.declarators, inRows) || std::ranges::any_of(uses.steps, holds, &Step::index);
  };
  if (std::ranges::any_of(source.uses, inUses) || isAnyOf(tokens[token - 1], {"ifndef", "ifdef"})) return true;
  int bracket = tokens.enclosing(token);
  while (tokens[bracket].is("(") && tokens.enclosing(bracket) != Tokens::none) bracket = tokens.enclosing(bracket);
  return tokens.directiveOf(token) != Tokens::none && isAnyOf(tokens[bracket - 1], {"slider", "dynamic_smem"});
}

/// The variable or macro whose value a token is part of.
std::optional<int> definitionAround(const Tokens& tokens, int token) {
  for (const MacroDefinition& macro : tokens.macros()) {
    if (macro.body.holds(token)) return macro.name;
  }
  for (int name = token - 2; name >= 0 && !isAnyOf(tokens[name + 1], {";", "{", "}"}); --name) {
    if (!tokens[name + 1].is("=") || !declaresName(tokens, name)) continue;
    const std::optional<Span> value = valueOf(tokens, name);
    if (value && value->holds(token)) return name;
  }
  return std::nullopt;
}

}  // namespace

Source::Source(const Analysis& analysed)
    : analysis(analysed), tokens(analysed.trace.files.front().text), targets(targetsOf(analysed)) {
  for (const Target& target : targets) uses.push_back(usesOf(tokens, analysis, target));
}

bool isConfined(const Source& source, int declaration) {
  const Tokens& tokens = source.tokens;
  std::set<int> seen{declaration};
  for (std::vector<int> waiting{declaration}; !waiting.empty();) {
    const int name = waiting.back();
    waiting.pop_back();
    const Span scope = tokens.directiveOf(name) == Tokens::none ? scopeAround(tokens, name) : tokens.all();
    for (const int token : tokens.find(tokens[name].text, tokens.all())) {
      const bool sees = scope.holds(token) || tokens.directiveOf(token) != Tokens::none;
      if (token == name || !sees || isAnyOf(tokens[token - 1], {".", "->"}) || bearsOnLayoutOnly(source, token))
        continue;
      const std::optional<int> dependent = definitionAround(tokens, token);
      if (!dependent) return false;
      if (seen.insert(*dependent).second) waiting.push_back(*dependent);
    }
  }
  // Included files may use it too.
  return std::ranges::none_of(source.analysis.trace.files | std::views::drop(1), [&](const SourceFile& file) {
    return file.text.find(tokens[declaration].text) != std::string::npos;
  });
}

Edits addingTo(const Tokens& tokens, Span expression, std::int64_t amount) {
  if (amount == 0) return {};
  const Span inner = withoutBrackets(tokens, expression);
  const SourceRange range = tokens.rangeOf(inner);
  const std::optional<std::int64_t> number = decimalAt(tokens, inner.end - 1);
  if (number && endsInATerm(tokens, inner) && *number + amount >= 0) {
    if (*number + amount == 0 && inner.size() > 2) return {{tokens[inner.end - 3].range.end, range.end, ""}};
    return {replacing(tokens[inner.end - 1].range, std::to_string(*number + amount))};
  }
  const bool loose = sumFrom(tokens, inner.begin).end < inner.end;
  // A macro's body may land beside any operator.
  const bool bare =
      inner == expression && tokens.directiveOf(inner.begin) != Tokens::none && !tokens[inner.begin - 1].is("[");
  return {inserting(range.begin, std::string((loose ? 1 : 0) + (bare ? 1 : 0), '(')),
          inserting(range.end, fmt::format("{} {} {}{}", loose ? ")" : "", amount < 0 ? '-' : '+', std::abs(amount),
                                           bare ? ")" : ""))};
}

std::optional<Rewrite> addingToConstant(const Source& source, int declaration, std::int64_t amount) {
  const Tokens& tokens = source.tokens;
  const std::optional<Span> value = valueOf(tokens, declaration);
  if (!value || value->size() == 0 || !isConfined(source, declaration)) return std::nullopt;
  if (std::optional<Rewrite> inner = addingThroughConstant(source, *value, amount, declaration)) return inner;

  Edits edits = addingTo(tokens, *value, amount);
  const SourceRange range = tokens.rangeOf(*value);
  const std::string head = applyEdits(tokens.text().substr(0, range.end), edits);
  return Rewrite{std::move(edits), fmt::format("{} = {}", tokens[declaration].text, head.substr(range.begin))};
}

std::optional<Rewrite> addingThroughConstant(const Source& source, Span expression, std::int64_t amount, int before) {
  const Tokens& tokens = source.tokens;
  const Span inner = withoutBrackets(tokens, expression);
  if (!isName(tokens[inner.end - 1]) || !endsInATerm(tokens, inner)) return std::nullopt;
  const std::optional<int> declaration = declarationOf(tokens, inner.end - 1);
  return declaration && *declaration < before ? addingToConstant(source, *declaration, amount) : std::nullopt;
}

}  // namespace bankscope::fixing
