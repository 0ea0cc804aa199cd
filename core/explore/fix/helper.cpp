#include "explore/fix/helper.h"

#include <algorithm>
#include <cctype>
#include <ranges>

#include <fmt/format.h>

#include "edit/text_edit.h"

namespace bankscope::fixing {
namespace {

/// Returns `first`, or the outermost `#if` around it whose arm ends before `last`. A helper defined inside that arm
/// might be missing at `last`.
int aboveConditionals(const Tokens& tokens, int first, int last) {
  std::vector<int> open;
  int place = first;
  for (int token = 0; token < last; ++token) {
    if (tokens.directiveOf(token) != token) continue;
    const std::string_view word = tokens[token + 1].text;
    if (word.starts_with("if")) open.push_back(token);
    if (open.empty() || (word != "endif" && !word.starts_with("el"))) continue;
    if (token > first) place = std::min(place, open.back());
    if (word == "endif") open.pop_back();
  }
  return place;
}

/// Chooses where to define a helper: at the start of a line above all the uses, outside any function, and above the
/// comment of the code that follows.
std::uint32_t placeAbove(const Tokens& tokens, const Uses& uses) {
  int first = tokens.outermostStatementOf(uses.first).begin;
  const auto seenByAll = [&](int scope) {
    return std::ranges::all_of(
        uses.subscripts, [&](const Subscript& subscript) { return subscript.index.begin < tokens.inside(scope).end; });
  };
  while (tokens.enclosing(first) != Tokens::none && !seenByAll(tokens.enclosing(first))) {
    first = tokens.outermostStatementOf(tokens.enclosing(first)).begin;
  }
  if (!uses.subscripts.empty()) {
    first = aboveConditionals(tokens, first, std::ranges::max(uses.subscripts, {}, &Subscript::index).index.begin);
  }
  const std::string_view text = tokens.text();
  const std::uint32_t begin = tokens[first].range.begin;
  if (!tokens[first].startsLine) return begin;
  const std::uint32_t gap = first == 0 ? lineStartAt(text, 0) : nextLineAt(text, tokens[first - 1].range.end);
  // A blank line may lie inside a block comment.
  const std::uint32_t comment = std::min<std::size_t>(text.find("/*", gap), begin);
  std::uint32_t place = gap;
  for (std::uint32_t line = gap; nextLineAt(text, line) <= comment && line < comment; line = nextLineAt(text, line)) {
    if (isBlank(text.substr(line, lineEndAt(text, line) - line))) place = nextLineAt(text, line);
  }
  return place;
}

std::string definitionOf(const FixContext& context, const IndexHelper& helper, const std::vector<std::string>& names) {
  const bool macro = helperIsMacro(context);
  const IndexMap& map = helper.map;
  std::string parameters;
  for (const std::size_t input : map.inputs) {
    parameters += fmt::format("{}{}{}", parameters.empty() ? "" : ", ", macro ? "" : "int ", names[input]);
  }
  if (macro) return fmt::format("#define {}({}) ({})", helper.name, parameters, map.expression);
  // A function that is compiled for the host too cannot call one that is not.
  const bool host = !context.tokens.find("__host__").empty();
  return fmt::format("{}__device__ __forceinline__ int {}({}) {{ return {}; }}", host ? "__host__ " : "", helper.name,
                     parameters, map.expression);
}

bool isTaken(const FixContext& context, const std::string& name) {
  return !context.tokens.find(name).empty() || context.includesMention(name);
}

std::vector<IndexHelper> helpersOf(const FixContext& context, const Shape& shape, const Layout& layout) {
  const std::string_view text = context.tokens.text();
  const bool macro = helperIsMacro(context);
  const std::vector<std::string> names = indexNames(shape);
  std::vector<std::string> operands = names;
  for (std::string& operand : operands) operand = macro ? fmt::format("({})", operand) : operand;
  const std::uint32_t place = placeAbove(context.tokens, context.uses);

  std::vector<IndexHelper> helpers;
  for (const IndexMap& map : indexMapsOf(shape, layout, operands)) {
    std::string stem = std::holds_alternative<Skew>(layout) ? "padded" : "swizzle";
    if (map.dimension != shape.last()) stem += "_" + names[map.dimension];
    if (std::holds_alternative<Swizzle>(layout) && shape.last() != context.target.shape.last()) stem += "_flat";
    if (macro) std::ranges::transform(stem, stem.begin(), [](unsigned char c) { return std::toupper(c); });

    IndexHelper& helper = helpers.emplace_back(IndexHelper{map, stem});
    const auto isDefined = [&] { return text.find(definitionOf(context, helper, names)) < place; };
    for (int number = 2; isTaken(context, helper.name) && !isDefined(); ++number)
      helper.name = stem + std::to_string(number);
    if (isDefined()) continue;
    helper.definition = {insertingLines(text, place, definitionOf(context, helper, names) + (macro ? "" : "\n"))};
  }
  return helpers;
}

}  // namespace

std::vector<IndexHelper> helpersFor(const FixContext& context, const Layout& layout) {
  return helpersOf(context, context.target.shape, layout);
}

std::optional<IndexHelper> flatHelperFor(const FixContext& context, const Layout& layout) {
  const Shape& shape = context.target.shape;
  const Shape flat{{static_cast<std::uint32_t>(shape.elements())}, shape.elementBytes};
  if (std::holds_alternative<Swizzle>(layout) && shape.isLinear()) return helpersOf(context, flat, layout).front();
  const auto* pad = std::get_if<Pad>(&layout);
  if (pad == nullptr || pad->dimension != shape.last() || pad->by < 0) return std::nullopt;
  return helpersOf(context, flat, Skew{shape.extents.back(), static_cast<std::uint32_t>(pad->by)}).front();
}

}  // namespace bankscope::fixing
