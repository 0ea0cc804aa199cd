#include "explore/fix/index_rewriter.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "explore/fix/declarations.h"
#include "explore/fix/dependence.h"
#include "explore/fix/expressions.h"

namespace bankscope::fixing {

IndexRewriter::IndexRewriter(const Source& source, const Layout& layout)
    : source_(source),
      tokens_(source.tokens),
      target_(source.target),
      uses_(source.uses),
      helpers_(helpersFor(source, layout)),
      flatHelper_(std::ranges::any_of(uses_.steps, &Step::flat) ? flatHelperFor(source, layout) : std::nullopt),
      run_(std::max(widestAccess / target_.shape.elementBytes, 1U)) {
  if (const auto* swizzle = std::get_if<Swizzle>(&layout)) {
    run_ = std::min(run_, 1U << std::countr_zero(swizzle->targets()));
  }
}

Edits IndexRewriter::edits(Style style) const {
  Edits edits;
  for (const Helper& helper : helpers_) {
    append(edits, helper.definition);
    for (const Step& step : uses_.steps) {
      if (takes(helper, step)) append(edits, editsOf(step, helper, style));
    }
  }
  append(edits, flatEdits());
  return edits;
}

Edits IndexRewriter::flatEdits() const {
  if (!flatHelper_) return {};
  Edits edits = flatHelper_->definition;
  const std::string call = flatHelper_->name + "(";
  for (const Step& step : uses_.steps) {
    if (!step.flat || isZero(tokens_, step.index)) continue;
    append(edits, step.cast ? throughCast(step, call) : around(step.index, call, ")"));
  }
  return edits;
}

bool IndexRewriter::needsWholeOffsets() const {
  const auto along = [&](const Step& step) {
    return (step.dimension == target_.shape.last() || step.flat) && !isZero(tokens_, step.index);
  };
  const auto moves = [&](const Step& step) { return along(step) && step.kept; };
  const auto continues = [&](const Step& step) { return along(step) && step.indirect; };
  const auto varies = [&](const Step& step) {
    return (moves(step) || continues(step)) && (step.idle || dependsOnLaunch(tokens_, step.index));
  };
  return uses_.walked || (std::ranges::any_of(uses_.steps, moves) && std::ranges::any_of(uses_.steps, continues) &&
                          std::ranges::any_of(uses_.steps, varies));
}

std::optional<std::string> IndexRewriter::whyUnsafe(Style style) const {
  const SharedArray& array = source_.analysis.written.trace.arrays[target_.array];
  for (const Step& step : uses_.steps) {
    const auto because = [&](std::string_view what) {
      return fmt::format("line {} {}", tokens_.lineOf(step.index.begin), what);
    };
    if (step.flat && !flatHelper_ && step.idle) return because("takes it for a flat array, and did not run");
    if (helperIsMacro(source_) && hasSideEffects(tokens_, step.index)) return because("has an index with side effects");
    const bool continues = step.indirect && !step.kept && (step.flat || step.dimension == target_.shape.last());
    const bool restarts = goesBackToTheStart(step, style);
    const bool seesTheStart =
        restarts && declarationAt(tokens_, array.name, step.index.begin) == tokens_.at(array.declaration.bytes->begin);
    if (style == Style::FromTheStart && continues && !seesTheStart) {
      return because("goes on from a pointer into it, by steps that may differ in another launch");
    }
    for (std::size_t outer = 0; outer < step.outer.size(); ++outer) {
      const auto needsIt = [&](const Helper& helper) {
        return takes(helper, step) && std::ranges::count(helper.map.inputs, outer) > 0;
      };
      if ((restarts || std::ranges::any_of(helpers_, needsIt)) && !canBeRepeated(step, outer)) {
        return because("needs the index of a row, which cannot be repeated there");
      }
    }
  }
  return std::nullopt;
}

bool IndexRewriter::takes(const Helper& helper, const Step& step) const {
  return step.dimension == helper.map.dimension && !(step.flat && flatHelper_);
}

bool IndexRewriter::goesBackToTheStart(const Step& step, Style style) const {
  return style == Style::FromTheStart && step.dimension == target_.shape.last() && step.indirect && !step.kept &&
         !step.cast && !(step.flat && flatHelper_) && step.pointer.size() > 0;
}

bool IndexRewriter::canBeRepeated(const Step& step, std::size_t dimension) const {
  const Span index = step.outer[dimension];
  const bool settledHere = step.pointer.holds(index.begin);
  return (settledHere || !step.indirect || !uses_.unsettled.contains(dimension)) &&
         canBeRepeatedAt(tokens_, index, step.index.begin);
}

std::string IndexRewriter::textOf(Span index) const {
  return index.size() == 0 ? "0" : std::string(tokens_.textOf(index));
}

std::vector<SiteId> IndexRewriter::sitesAround(Span index) const {
  const SourceRange range = tokens_.rangeOf(index);
  std::vector<SiteId> sites = target_.sites;
  std::erase_if(sites, [&](SiteId id) {
    const Trace& trace = source_.analysis.written.trace;
    const std::optional<ByteRange> site = trace.sources.bytesInScript(trace.sites[id].location);
    return !site || site->begin > range.begin || site->end < range.end;
  });
  return sites;
}

Edits IndexRewriter::editsOf(const Step& step, const Helper& helper, Style style) const {
  std::string call = helper.name + "(";
  bool inRowZero = true;
  for (const std::size_t input : helper.map.inputs) {
    if (input == step.dimension) continue;
    call += textOf(step.outer[input]) + ", ";
    inRowZero &= textOf(step.outer[input]) == "0";
  }
  const bool last = step.dimension == target_.shape.last();
  if (isZero(tokens_, step.index) && ((step.kept && last) || inRowZero)) return {};
  if (style == Style::FromTheStart && last && step.kept) return {};
  if (step.cast) return throughCast(step, call);
  if (goesBackToTheStart(step, style)) return fromTheStart(step, call);

  const auto merges = [&](SiteId site) { return !source_.analysis.optimisations[site].mergedWith.empty(); };
  const bool splits = style == Style::TermOutside || style == Style::RemainderOutside;
  if (splits && last && run_ > 1 && std::ranges::any_of(sitesAround(step.index), merges)) {
    if (std::optional<Edits> edits = keepingTermOutside(step.index, call, style)) return *edits;
  }
  return around(step.index, call, ")");
}

Edits IndexRewriter::around(Span span, std::string before, std::string after) const {
  const SourceRange range = tokens_.rangeOf(span);
  return {inserting(range.begin, std::move(before)), inserting(range.end, std::move(after))};
}

/// The index counts what is accessed, such as a float4, and the helper counts elements.
Edits IndexRewriter::throughCast(const Step& step, const std::string& call) const {
  const std::vector<SiteId> sites = sitesAround(step.index);
  const std::uint32_t bytes = sites.empty() ? 0 : source_.analysis.written.trace.sites[sites.front()].bytes;
  const std::uint32_t elements = bytes / target_.shape.elementBytes;
  if (elements <= 1) return around(step.index, call, ")");
  const bool simple = step.index.size() == 1;
  return around(step.index, fmt::format("{}{} * {}", call, elements, simple ? "" : "("),
                fmt::format("{}) / {}", simple ? "" : ")", elements));
}

Edits IndexRewriter::fromTheStart(const Step& step, const std::string& call) const {
  std::string row = target_.name;
  for (const Span index : step.outer) row += fmt::format("[{}]", textOf(index));
  const bool loose = !isSum(tokens_, step.index);
  Edits edits = around(step.index, fmt::format("{}{} - {} + {}", call, textOf(step.pointer), row, loose ? "(" : ""),
                       loose ? "))" : ")");
  edits.push_back(replacing(tokens_.rangeOf(step.pointer), row));
  return edits;
}

/// For an index that begins or ends with a term of one token, which is likely the one that an unrolled loop counts.
std::optional<Edits> IndexRewriter::keepingTermOutside(Span index, const std::string& call, Style style) const {
  // That the term may stand outside is proved for this launch alone.
  if (!isSum(tokens_, index) || dependsOnLaunch(tokens_, index)) return std::nullopt;
  const bool trailing = index.size() > 2 && tokens_[index.end - 2].is("+");
  const bool leading = index.size() > 2 && tokens_[index.begin + 1].is("+");
  if (style == Style::TermOutside) {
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
