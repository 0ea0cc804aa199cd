#include <algorithm>

#include <fmt/format.h>

#include "edit/text_edit.h"
#include "explore/fix/declarations.h"
#include "explore/fix/dependence.h"
#include "explore/fix/expressions.h"
#include "explore/fix/index_rewriter.h"
#include "explore/fix/rewrite.h"
#include "explore/fix/structs.h"

namespace bankscope::fixing {
namespace {

/// Pads an extent, or takes its pad out. No number can be subtracted for a pad that has several values, as a template's
/// parameter has. Then its term goes, if nothing else depends on it.
std::optional<Edits> resizing(const FixContext& context, Span extent, int by) {
  const Tokens& tokens = context.tokens;
  if (by > 0 || canBeShortened(context, extent, -by)) return addingTo(tokens, extent, by);
  const int last = extent.end - 1;
  if (extent.size() < 3 || !endsInATerm(tokens, extent)) return std::nullopt;
  const std::optional<int> declaration = isName(tokens[last]) ? declarationOf(tokens, last) : std::nullopt;
  if (!declaration) return std::nullopt;
  const Span scope = isTemplateParameter(tokens, *declaration) ? tokens.outermostStatementOf(last) : tokens.all();
  const auto dependsOnIt = [&](int token) {
    return token != last && token != *declaration &&
           (!tokens.inDirective(token) || macroAround(tokens, token) != nullptr);
  };
  if (std::ranges::any_of(tokens.find(tokens[last].text, scope), dependsOnIt)) return std::nullopt;
  return Edits{{tokens[last - 2].range.end, tokens[last].range.end, ""}};
}

Rewrites padDimension(const FixContext& context, const Pad& pad) {
  const Uses& uses = context.uses;
  const Span extent = uses.declarators.front()[pad.dimension];
  if (extent.size() == 0) return tl::unexpected<std::string>("its extents are not written where it is declared");
  std::vector<Rewrite> rewrites;
  Rewrite direct;
  bool allSpelledAlike = true;
  for (const std::vector<Span>& extents : uses.declarators) {
    const Span other = extents[pad.dimension];
    if (other.size() == 0) continue;
    const std::optional<Edits> edits = resizing(context, other, pad.by);
    if (!edits) return tl::unexpected<std::string>(severalShapes);
    append(direct.edits, *edits);
    allSpelledAlike &= context.tokens.textOf(other) == context.tokens.textOf(extent);
  }
  const std::optional<Rewrite> constant = addingThroughConstant(context, extent, pad.by, extent.begin);
  // A flat index that follows the constant must not go through a helper as well, which only the proof could tell.
  const bool flatUnproved = std::ranges::any_of(
      uses.subscripts, [&](const Subscript& each) { return each.flat && isUnproved(context, each); });
  if (constant && allSpelledAlike && !flatUnproved) rewrites.push_back(*constant);
  if (!uses.obstacle || uses.declarators.size() == 1) rewrites.push_back(std::move(direct));
  if (rewrites.empty()) return tl::unexpected(*uses.obstacle);
  if (std::ranges::any_of(uses.subscripts, &Subscript::flat)) {
    const IndexRewriter rewriter(context, pad);
    // The helper for flat indices has the length of a row built in.
    const bool fits =
        !rewriter.needsWholeOffsets() && !haveSeveralValues(context, {extent}) && !rewriter.whyCastIsUnsafe();
    const Edits flat = fits ? rewriter.flatEdits() : Edits{};
    if (uses.obstacle || flat.empty()) return tl::unexpected(uses.obstacle.value_or("it is also used as a flat array"));
    for (Rewrite& rewrite : rewrites) append(rewrite.edits, flat);
  }
  return rewrites;
}

Rewrites swapDimensions(const Tokens& tokens, const Uses& uses, const Swap& swap) {
  if (uses.obstacle) return tl::unexpected(*uses.obstacle);
  if (uses.bareRow || uses.advanced) return tl::unexpected<std::string>("a pointer to its rows is used");
  std::vector<std::pair<Span, Span>> pairs;
  pairs.reserve(uses.declarators.size() + uses.subscripts.size());
  for (const std::vector<Span>& extents : uses.declarators)
    pairs.emplace_back(extents[swap.first], extents[swap.second]);
  for (const Subscript& subscript : uses.subscripts) {
    if (subscript.flat || subscript.cast)
      return tl::unexpected<std::string>("it is also used through a cast or as a flat array");
    const bool inRange = subscript.dimension >= swap.first && subscript.dimension <= swap.second;
    if (inRange && subscript.kept) return tl::unexpected<std::string>("a pointer to one of its rows is kept");
    if (subscript.dimension == swap.second) pairs.emplace_back(subscript.outer[swap.first], subscript.index);
  }
  Rewrite rewrite;
  for (const auto& [first, second] : pairs) {
    if (first.size() == 0 || second.size() == 0) return tl::unexpected<std::string>("a pointer to its rows is used");
    rewrite.edits.push_back(replacing(tokens.rangeOf(first), std::string(tokens.textOf(second))));
    rewrite.edits.push_back(replacing(tokens.rangeOf(second), std::string(tokens.textOf(first))));
  }
  return std::vector{std::move(rewrite)};
}

Rewrites padStruct(const Tokens& tokens, const std::string& type, const StructPad& pad) {
  if (std::optional<std::string> reason = whyStructIsFixed(tokens, type)) return tl::unexpected(*reason);
  const Span members = *membersOf(tokens, type);
  std::string name = "pad";
  while (!tokens.find(name, members).empty()) name += '_';
  const std::string member = fmt::format("int {}{};", name, pad.bytes > 4 ? fmt::format("[{}]", pad.bytes / 4) : "");

  const std::string_view text = tokens.text();
  const std::uint32_t closing = tokens[members.end].range.begin;
  if (!tokens[members.end].startsLine) {
    return std::vector{Rewrite{{inserting(tokens.rangeOf(members).end, " " + member)}}};
  }
  const std::uint32_t line = lineStartAt(text, tokens[members.begin].range.begin);
  const std::string indent(text.substr(line, text.find_first_not_of(" \t", line) - line));
  return std::vector{Rewrite{{insertingLines(text, lineStartAt(text, closing), indent + member)}}};
}

}  // namespace

Rewrites rewriteDeclaration(const FixContext& context, const Layout& layout) {
  const Uses& uses = context.uses;
  if (uses.declarators.empty()) return tl::unexpected(uses.obstacle.value_or("it has no declaration"));
  if (uses.fixedExtents) return tl::unexpected(*uses.fixedExtents);
  if (const auto* pad = std::get_if<Pad>(&layout)) return padDimension(context, *pad);
  if (const auto* swap = std::get_if<Swap>(&layout)) return swapDimensions(context.tokens, uses, *swap);
  for (const Subscript& subscript : uses.subscripts) {
    if (subscript.cast)
      return tl::unexpected(
          fmt::format("line {} indexes it as another type", context.tokens.lineOf(subscript.index.begin)));
  }
  if (uses.pastMember)
    return tl::unexpected(
        fmt::format("line {} indexes from one of its members", context.tokens.lineOf(*uses.pastMember)));
  const std::string& type = context.analysis.written.trace.arrays[context.target.array].elementType;
  return padStruct(context.tokens, type, std::get<StructPad>(layout));
}

}  // namespace bankscope::fixing
