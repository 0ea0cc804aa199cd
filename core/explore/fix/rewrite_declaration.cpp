#include <algorithm>

#include <fmt/format.h>

#include "edit/lines.h"
#include "explore/fix/definitions.h"
#include "explore/fix/rewrite.h"

namespace bankscope::fixing {
namespace {

/// Why a struct may not change size: the same type may lay out global memory, which the proof does not see.
std::optional<std::string> whyStructIsFixed(const Tokens& tokens, const std::string& type) {
  if (!membersOf(tokens, type)) return fmt::format("{} is not defined in this file", type);
  for (const int name : tokens.find(type.substr(0, type.find('<')), tokens.all())) {
    const bool defines = tokens[name + 1].is("{") || tokens[name - 1].is("}");
    const bool variable = isName(tokens[name + 1]) && tokens[name + 2].is("=");
    const bool temporary = tokens[name + 1].is("&") || (isName(tokens[name + 1]) && tokens[name + 2].is(";"));
    const bool local = (variable || temporary) && tokens.enclosing(name) != Tokens::none;
    const bool shared = !tokens.find("__shared__", {std::max(name - 6, 0), name}).empty() && !tokens[name + 1].is("*");
    if (!defines && !local && !shared) {
      return fmt::format("line {} may rely on the size of {}",
                         lineColumnAt(tokens.text(), tokens[name].range.begin).line, type);
    }
  }
  return std::nullopt;
}

Rewrites padDimension(const Source& source, std::size_t target, const Pad& pad) {
  const Uses& uses = source.uses[target];
  const Span extent = uses.declarators.front()[pad.dimension];
  if (extent.size() == 0) return tl::unexpected<std::string>("its extents are not written where it is declared");
  std::vector<Rewrite> rewrites;
  Rewrite direct;
  bool allSpelledAlike = true;
  for (const std::vector<Span>& extents : uses.declarators) {
    const Span other = extents[pad.dimension];
    if (other.size() == 0) continue;
    append(direct.edits, addingTo(source.tokens, other, pad.by));
    allSpelledAlike &= source.tokens.textOf(other) == source.tokens.textOf(extent);
  }
  const std::optional<Rewrite> constant = addingThroughConstant(source, extent, pad.by, extent.begin);
  if (constant && allSpelledAlike) rewrites.push_back(*constant);
  if (!uses.obstacle || uses.declarators.size() == 1) rewrites.push_back(std::move(direct));
  if (rewrites.empty()) return tl::unexpected(*uses.obstacle);
  if (std::ranges::any_of(uses.steps, &Step::flat)) {
    const Edits flat = rewriteFlatSteps(source, target, pad);
    if (uses.obstacle || flat.empty()) return tl::unexpected(uses.obstacle.value_or("it is also used as a flat array"));
    for (Rewrite& rewrite : rewrites) append(rewrite.edits, flat);
  }
  return rewrites;
}

Rewrites swapDimensions(const Tokens& tokens, const Uses& uses, const Swap& swap) {
  if (uses.obstacle) return tl::unexpected(*uses.obstacle);
  std::vector<std::pair<Span, Span>> pairs;
  pairs.reserve(uses.declarators.size() + uses.steps.size());
  for (const std::vector<Span>& extents : uses.declarators)
    pairs.emplace_back(extents[swap.first], extents[swap.second]);
  for (const Step& step : uses.steps) {
    if (step.flat || step.cast) return tl::unexpected<std::string>("it is also used through a cast or as a flat array");
    const bool inRange = step.dimension >= swap.first && step.dimension < swap.second;
    if (inRange && step.kept) return tl::unexpected<std::string>("a pointer to one of its rows is kept");
    if (step.dimension == swap.second) pairs.emplace_back(step.outer[swap.first], step.index);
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

Rewrites rewriteDeclaration(const Source& source, std::size_t target, const Layout& layout) {
  const Uses& uses = source.uses[target];
  if (uses.declarators.empty()) return tl::unexpected(uses.obstacle.value_or("it has no declaration"));
  if (uses.fixedExtents) return tl::unexpected(*uses.fixedExtents);
  const std::string& type = source.analysis.trace.arrays[source.targets[target].array].elementType;
  if (!source.targets[target].member.empty() || std::holds_alternative<StructPad>(layout)) {
    if (std::optional<std::string> reason = whyStructIsFixed(source.tokens, type)) return tl::unexpected(*reason);
  }
  if (const auto* pad = std::get_if<Pad>(&layout)) return padDimension(source, target, *pad);
  if (const auto* swap = std::get_if<Swap>(&layout)) return swapDimensions(source.tokens, uses, *swap);
  return padStruct(source.tokens, type, std::get<StructPad>(layout));
}

}  // namespace bankscope::fixing
