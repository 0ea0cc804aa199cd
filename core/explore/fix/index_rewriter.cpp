#include "explore/fix/index_rewriter.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "explore/fix/declarations.h"
#include "explore/fix/dependence.h"
#include "explore/fix/expressions.h"
#include "explore/fix/types.h"

namespace bankscope::fixing {

IndexRewriter::IndexRewriter(const FixContext& context, const Layout& layout)
    : context_(context),
      tokens_(context.tokens),
      target_(context.target),
      uses_(context.uses),
      helpers_(helpersFor(context, layout)),
      flatHelper_(std::ranges::any_of(uses_.subscripts, &Subscript::flat) ? flatHelperFor(context, layout)
                                                                          : std::nullopt),
      run_(std::max(widestAccess / target_.shape.elementBytes, 1U)) {
  if (const auto* swizzle = std::get_if<Swizzle>(&layout)) {
    run_ = std::min(run_, 1U << std::countr_zero(swizzle->targets()));
    for (const Swizzle::Term& term : swizzle->terms) sources_ |= term.sources;
  }
}

Edits IndexRewriter::edits(IndexStyle style) const {
  Edits edits;
  for (const IndexHelper& helper : helpers_) {
    Edits calls;
    for (const Subscript& subscript : uses_.subscripts) {
      if (takes(helper, subscript)) append(calls, editsOf(subscript, helper, style));
    }
    if (!calls.empty()) append(edits, helper.definition);
    append(edits, calls);
  }
  append(edits, flatEdits());
  return edits;
}

Edits IndexRewriter::flatEdits() const {
  if (!flatHelper_) return {};
  Edits edits = flatHelper_->definition;
  const std::string call = flatHelper_->name + "(";
  for (const Subscript& subscript : uses_.subscripts) {
    if (!subscript.flat || isZero(tokens_, subscript.index)) continue;
    append(edits, subscript.cast ? throughCast(subscript, call) : around(subscript.index, call, ")"));
  }
  return edits;
}

bool IndexRewriter::needsWholeOffsets() const {
  const auto along = [&](const Subscript& subscript) {
    return subscript.dimension == target_.shape.last() || subscript.flat;
  };
  const auto moves = [&](const Subscript& subscript) {
    return along(subscript) && subscript.kept && !isZero(tokens_, subscript.index);
  };
  const auto continues = [&](const Subscript& subscript) { return along(subscript) && subscript.indirect; };
  const auto varies = [&](const Subscript& subscript) {
    return (moves(subscript) || continues(subscript)) && isUnproved(context_, subscript);
  };
  return uses_.advanced ||
         (std::ranges::any_of(uses_.subscripts, moves) && std::ranges::any_of(uses_.subscripts, continues) &&
          std::ranges::any_of(uses_.subscripts, varies));
}

std::optional<std::string> IndexRewriter::whyUnsafe(IndexStyle style) const {
  const bool usesRows =
      std::ranges::any_of(helpers_, [](const IndexHelper& each) { return each.map.inputs.size() > 1; });
  if (usesRows && uses_.bareRow)
    return fmt::format("line {} reaches the start of a row with no index", tokens_.lineOf(*uses_.bareRow));
  if (style == IndexStyle::FromTheStart && uses_.barePointer) {
    return fmt::format("line {} makes a pointer into it that moves, and is also used with no index",
                       tokens_.lineOf(*uses_.barePointer));
  }
  for (const Subscript& subscript : uses_.subscripts) {
    if (std::optional<std::string> why = whyUnsafe(subscript, style)) return why;
  }
  return whyCastIsUnsafe();
}

std::optional<std::string> IndexRewriter::whyUnsafe(const Subscript& subscript, IndexStyle style) const {
  const SharedArray& array = context_.analysis.written.trace.arrays[target_.array];
  const auto because = [&](std::string_view what) {
    return fmt::format("line {} {}", tokens_.lineOf(subscript.index.begin), what);
  };
  if (subscript.flat && (!flatHelper_ || flatIndexLacksBits(subscript)) && isUnproved(context_, subscript))
    return because("may take it for a flat array in another launch");
  if (helperIsMacro(context_) && hasSideEffects(tokens_, subscript.index))
    return because("has an index with side effects");
  const bool continues =
      subscript.indirect && !subscript.kept && (subscript.flat || subscript.dimension == target_.shape.last());
  const bool restarts = goesBackToTheStart(subscript, style);
  // A pointer that may lead into a sibling has no one start.
  const bool seesTheStart =
      restarts && uses_.siblings.empty() &&
      declarationAt(tokens_, array.name, subscript.index.begin) == tokens_.at(array.declaration.bytes->begin);
  if (style == IndexStyle::FromTheStart && continues && !seesTheStart) {
    return because("goes on from a pointer into it, by steps that may differ in another launch");
  }
  for (std::size_t outer = 0; outer < subscript.outer.size(); ++outer) {
    const auto needsIt = [&](const IndexHelper& helper) {
      return takes(helper, subscript) && std::ranges::count(helper.map.inputs, outer) > 0;
    };
    if ((restarts || std::ranges::any_of(helpers_, needsIt)) && !canBeRepeated(subscript, outer)) {
      return because("needs the index of a row, which cannot be repeated there");
    }
  }
  return std::nullopt;
}

std::optional<std::string> IndexRewriter::whyCastIsUnsafe() const {
  for (const Subscript& subscript : uses_.subscripts) {
    if (!subscript.cast || isZero(tokens_, subscript.index) || (helpers_.empty() && !subscript.flat)) continue;
    const std::optional<std::uint32_t> unit = unitBytesOf(subscript);
    if ((!unit || *unit % target_.shape.elementBytes != 0) && isUnproved(context_, subscript)) {
      return fmt::format("line {} may count in other units than whole elements", tokens_.lineOf(subscript.index.begin));
    }
  }
  return std::nullopt;
}

/// A flat index counts from the row or plane that its pointer starts at. It lacks that one's number, unless it is 0.
bool IndexRewriter::flatIndexLacksBits(const Subscript& subscript) const {
  for (std::size_t outer = 0; outer < subscript.outer.size(); ++outer) {
    const bool isFirst = textOf(subscript.outer[outer]) == "0" && !uses_.ambiguousDimensions.contains(outer);
    if (!isFirst && (sources_ & target_.shape.bitsOf(outer)) != 0) return true;
  }
  return false;
}

/// The size of what an index counts after a cast. Where the tokens do not tell it, the width of the access does, unless
/// that takes only a part or goes through another cast.
std::optional<std::uint32_t> IndexRewriter::unitBytesOf(const Subscript& subscript) const {
  if (const std::optional<std::uint32_t> bytes = bytesOfType(tokens_, subscript.castType)) return bytes;
  const std::vector<SiteId> sites = sitesAround(subscript.index);
  const bool isWhole =
      !isAnyOf(tokens_[subscript.index.end + 1], {".", "["}) && !tokens_[subscript.pointer.begin - 1].is("&");
  if (sites.empty() || !isWhole) return std::nullopt;
  return context_.analysis.written.trace.sites[sites.front()].bytes;
}

bool IndexRewriter::takes(const IndexHelper& helper, const Subscript& subscript) const {
  return subscript.dimension == helper.map.dimension && !(subscript.flat && flatHelper_);
}

bool IndexRewriter::goesBackToTheStart(const Subscript& subscript, IndexStyle style) const {
  return style == IndexStyle::FromTheStart && subscript.dimension == target_.shape.last() && subscript.indirect &&
         !subscript.kept && !subscript.cast && !(subscript.flat && flatHelper_) && subscript.pointer.size() > 0;
}

bool IndexRewriter::canBeRepeated(const Subscript& subscript, std::size_t dimension) const {
  const Span index = subscript.outer[dimension];
  const bool settledHere = subscript.pointer.holds(index.begin);
  return (settledHere || !subscript.indirect || !uses_.ambiguousDimensions.contains(dimension)) &&
         canBeRepeatedAt(tokens_, index, subscript.index.begin);
}

std::string IndexRewriter::textOf(Span index) const {
  return index.size() == 0 ? "0" : std::string(tokens_.textOf(index));
}

std::vector<SiteId> IndexRewriter::sitesAround(Span index) const {
  const SourceRange range = tokens_.rangeOf(index);
  std::vector<SiteId> sites = context_.sites.spanning(range.begin + 1, range.end - 1);
  std::erase_if(sites, [&](SiteId id) { return !std::ranges::binary_search(target_.sites, id); });
  return sites;
}

Edits IndexRewriter::editsOf(const Subscript& subscript, const IndexHelper& helper, IndexStyle style) const {
  std::string call = helper.name + "(";
  bool inRowZero = true;
  for (const std::size_t input : helper.map.inputs) {
    if (input == subscript.dimension) continue;
    call += textOf(subscript.outer[input]) + ", ";
    inRowZero &= textOf(subscript.outer[input]) == "0";
  }
  const bool last = subscript.dimension == target_.shape.last();
  if (isZero(tokens_, subscript.index) && ((subscript.kept && last) || inRowZero)) return {};
  if (style == IndexStyle::FromTheStart && last && subscript.kept) return {};
  if (subscript.cast) return throughCast(subscript, call);
  if (goesBackToTheStart(subscript, style)) return fromTheStart(subscript, call);

  const auto merges = [&](SiteId site) { return !context_.analysis.optimisations[site].mergedWith.empty(); };
  const bool splits = style == IndexStyle::TermOutside || style == IndexStyle::RemainderOutside;
  // A row that the swizzle leaves alone, such as row 0, proves nothing for the rows of another launch.
  const auto isOpenRow = [&](std::size_t input) {
    return input != subscript.dimension && dependsOnLaunch(context_, subscript.outer[input]);
  };
  if (splits && last && run_ > 1 && std::ranges::any_of(sitesAround(subscript.index), merges) &&
      std::ranges::none_of(helper.map.inputs, isOpenRow)) {
    if (std::optional<Edits> edits = keepingTermOutside(subscript.index, call, style)) return *edits;
  }
  return around(subscript.index, call, ")");
}

Edits IndexRewriter::around(Span span, std::string before, std::string after) const {
  const SourceRange range = tokens_.rangeOf(span);
  return {inserting(range.begin, std::move(before)), inserting(range.end, std::move(after))};
}

/// After a cast the index counts vectors, such as float4s, while the helper counts elements. So `[i]` becomes `[f(4 *
/// i) / 4]`.
Edits IndexRewriter::throughCast(const Subscript& subscript, const std::string& call) const {
  const std::uint32_t elements = unitBytesOf(subscript).value_or(0) / target_.shape.elementBytes;
  if (elements <= 1) return around(subscript.index, call, ")");
  const bool simple = subscript.index.size() == 1;
  return around(subscript.index, fmt::format("{}{} * {}", call, elements, simple ? "" : "("),
                fmt::format("{}) / {}", simple ? "" : ")", elements));
}

Edits IndexRewriter::fromTheStart(const Subscript& subscript, const std::string& call) const {
  std::string row = target_.name;
  for (const Span index : subscript.outer) row += fmt::format("[{}]", textOf(index));
  const bool loose = !isSum(tokens_, subscript.index);
  Edits edits =
      around(subscript.index, fmt::format("{}{} - {} + {}", call, textOf(subscript.pointer), row, loose ? "(" : ""),
             loose ? "))" : ")");
  edits.push_back(replacing(tokens_.rangeOf(subscript.pointer), row));
  return edits;
}

/// Keeps a term of the index outside the helper's call. The term must be a single token at either end of the sum, since
/// that is likely the counter of an unrolled loop.
std::optional<Edits> IndexRewriter::keepingTermOutside(Span index, const std::string& call, IndexStyle style) const {
  // The proof shows only for this launch that the term may stand outside, so the index must not depend on the launch.
  if (!isSum(tokens_, index) || dependsOnLaunch(context_, index)) return std::nullopt;
  const bool trailing = index.size() > 2 && tokens_[index.end - 2].is("+");
  const bool leading = index.size() > 2 && tokens_[index.begin + 1].is("+");
  if (style == IndexStyle::TermOutside) {
    if (trailing) return around({index.begin, index.end - 2}, call, ")");
    return leading ? std::optional(around({index.begin + 2, index.end}, call, ")")) : std::nullopt;
  }
  if (!trailing && !leading && index.size() > 1) return std::nullopt;
  const script::Token& term = tokens_[leading && !trailing ? index.begin : index.end - 1];
  const SourceRange range = tokens_.rangeOf(index);
  return Edits{inserting(range.begin, call), inserting(term.range.end, fmt::format(" / {0} * {0}", run_)),
               inserting(range.end, fmt::format(") + {} % {}", term.text, run_))};
}

}  // namespace bankscope::fixing
