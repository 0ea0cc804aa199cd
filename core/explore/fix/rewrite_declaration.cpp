#include <algorithm>

#include <fmt/format.h>

#include "edit/text_edit.h"
#include "explore/fix/expressions.h"
#include "explore/fix/index_rewriter.h"
#include "explore/fix/rewrite.h"
#include "explore/fix/structs.h"

namespace bankscope::fixing {
namespace {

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
    append(direct.edits, addingTo(context.tokens, other, pad.by));
    allSpelledAlike &= context.tokens.textOf(other) == context.tokens.textOf(extent);
  }
  const std::optional<Rewrite> constant = addingThroughConstant(context, extent, pad.by, extent.begin);
  if (constant && allSpelledAlike) rewrites.push_back(*constant);
  if (!uses.obstacle || uses.declarators.size() == 1) rewrites.push_back(std::move(direct));
  if (rewrites.empty()) return tl::unexpected(*uses.obstacle);
  if (std::ranges::any_of(uses.subscripts, &Subscript::flat)) {
    const IndexRewriter rewriter(context, pad);
    const Edits flat = rewriter.needsWholeOffsets() ? Edits{} : rewriter.flatEdits();
    if (uses.obstacle || flat.empty()) return tl::unexpected(uses.obstacle.value_or("it is also used as a flat array"));
    for (Rewrite& rewrite : rewrites) append(rewrite.edits, flat);
  }
  return rewrites;
}

Rewrites swapDimensions(const Tokens& tokens, const Uses& uses, const Swap& swap) {
  if (uses.obstacle) return tl::unexpected(*uses.obstacle);
  std::vector<std::pair<Span, Span>> pairs;
  pairs.reserve(uses.declarators.size() + uses.subscripts.size());
  for (const std::vector<Span>& extents : uses.declarators)
    pairs.emplace_back(extents[swap.first], extents[swap.second]);
  for (const Subscript& subscript : uses.subscripts) {
    if (subscript.flat || subscript.cast)
      return tl::unexpected<std::string>("it is also used through a cast or as a flat array");
    const bool inRange = subscript.dimension >= swap.first && subscript.dimension < swap.second;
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
  const std::string& type = context.analysis.written.trace.arrays[context.target.array].elementType;
  return padStruct(context.tokens, type, std::get<StructPad>(layout));
}

}  // namespace bankscope::fixing
