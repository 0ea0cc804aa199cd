#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "edit/drawing.h"
#include "explore/fix/definitions.h"
#include "explore/fix/helper.h"
#include "explore/fix/rewrite.h"
#include "explore/fix/workload.h"

namespace bankscope::fixing {
namespace {

/// How an index goes through its helper. nvcc merges `a[f(x) + 1]` with `a[f(x)]`, but seldom `a[f(x + 1)]`.
enum class Style : std::uint8_t {
  /// `f(x) + i` where accesses merge, if `i` stays within a run that the layout keeps together.
  TermOutside,
  /// `f(x + i / 4 * 4) + i % 4` where accesses merge, for any `i`.
  RemainderOutside,
  /// `f(x + i)`. Through a pointer `p = a + f(x)` and `p[f(i)]`, which is right if `x` is a multiple of the period.
  Whole,
  /// Through a pointer `p = a + x` and `a[f(p - a + i)]`, for any `x`.
  FromTheStart,
};

class IndexRewriter {
 public:
  IndexRewriter(const Source& source, std::size_t target, const Layout& layout)
      : source_(source),
        tokens_(source.tokens),
        target_(source.targets[target]),
        uses_(source.uses[target]),
        helpers_(helpersFor(source, target, layout)),
        flatHelper_(std::ranges::any_of(uses_.steps, &Step::flat) ? flatHelperFor(source, target, layout)
                                                                  : std::nullopt),
        run_(std::max(16 / target_.shape.elementBytes, 1U)) {
    if (const auto* swizzle = std::get_if<Swizzle>(&layout))
      run_ = std::min(run_, 1U << std::countr_zero(swizzle->targets()));
  }

  Edits edits(Style style) const {
    Edits edits;
    for (const Helper& helper : helpers_) {
      append(edits, helper.definition);
      for (const Step& step : uses_.steps) {
        if (step.dimension != helper.map.dimension || (step.flat && flatHelper_)) continue;
        append(edits, editsOf(step, helper, style));
      }
    }
    append(edits, flatEdits());
    return edits;
  }

  Edits flatEdits() const {
    if (!flatHelper_) return {};
    Edits edits = flatHelper_->definition;
    const std::string call = flatHelper_->name + "(";
    for (const Step& step : uses_.steps) {
      if (!step.flat || textOf(step.index) == "0") continue;
      append(edits, step.cast ? throughCast(step, call) : around(step.index, call, ")"));
    }
    return edits;
  }

 private:
  std::string textOf(Span span) const { return span.size() == 0 ? "0" : std::string(tokens_.textOf(span)); }
  bool isSum(Span span) const { return sumFrom(tokens_, span.begin).end >= span.end; }

  std::vector<SiteId> sitesAround(Span index) const {
    const SourceRange range = tokens_.rangeOf(index);
    std::vector<SiteId> sites = target_.sites;
    std::erase_if(sites, [&](SiteId id) {
      const SourceRange site = source_.analysis.trace.sites[id].range;
      return site.file != 0 || site.begin > range.begin || site.end < range.end;
    });
    return sites;
  }

  Edits around(Span span, std::string before, std::string after) const {
    const SourceRange range = tokens_.rangeOf(span);
    return {inserting(range.begin, std::move(before)), inserting(range.end, std::move(after))};
  }

  Edits editsOf(const Step& step, const Helper& helper, Style style) const {
    std::string call = helper.name + "(";
    for (const std::size_t input : helper.map.inputs) {
      if (input != step.dimension) call += textOf(step.outer[input]) + ", ";
    }
    const bool last = step.dimension == target_.shape.last();
    const bool staysZero = call.find_first_not_of("0, ", helper.name.size() + 1) == std::string::npos;
    if (textOf(step.index) == "0" && ((step.kept && last) || staysZero)) return {};
    if (style == Style::FromTheStart && last && step.kept) return {};
    if (step.cast) return throughCast(step, call);
    if (style == Style::FromTheStart && last && step.indirect && step.pointer.size() > 0)
      return fromTheStart(step, call);

    const auto merges = [&](SiteId site) { return !source_.analysis.report.sites[site].mergedWith.empty(); };
    const bool splits = style == Style::TermOutside || style == Style::RemainderOutside;
    if (splits && last && run_ > 1 && std::ranges::any_of(sitesAround(step.index), merges)) {
      if (std::optional<Edits> edits = keepingTermOutside(step.index, call, style)) return *edits;
    }
    return around(step.index, call, ")");
  }

  /// The index counts what is accessed, such as a float4, and the helper counts elements.
  Edits throughCast(const Step& step, const std::string& call) const {
    const std::vector<SiteId> sites = sitesAround(step.index);
    const std::uint32_t bytes = sites.empty() ? 0 : source_.analysis.trace.sites[sites.front()].bytes;
    const std::uint32_t elements = bytes / target_.shape.elementBytes;
    if (elements <= 1) return around(step.index, call, ")");
    const bool simple = step.index.size() == 1;
    return around(step.index, fmt::format("{}{} * {}", call, elements, simple ? "" : "("),
                  fmt::format("{}) / {}", simple ? "" : ")", elements));
  }

  Edits fromTheStart(const Step& step, const std::string& call) const {
    std::string row = target_.name;
    for (const Span index : step.outer) row += fmt::format("[{}]", textOf(index));
    const bool loose = !isSum(step.index);
    Edits edits = around(step.index, fmt::format("{}{} - {} + {}", call, textOf(step.pointer), row, loose ? "(" : ""),
                         loose ? "))" : ")");
    edits.push_back(replacing(tokens_.rangeOf(step.pointer), row));
    return edits;
  }

  /// For an index that begins or ends with a term of one token, which is likely the one that an unrolled loop counts.
  std::optional<Edits> keepingTermOutside(Span index, const std::string& call, Style style) const {
    // That the term may stand outside is proved for this launch alone.
    if (!isSum(index) || dependsOnLaunch(tokens_, index)) return std::nullopt;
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

  const Source& source_;
  const Tokens& tokens_;
  const Target& target_;
  const Uses& uses_;
  std::vector<Helper> helpers_;
  std::optional<Helper> flatHelper_;
  /// The elements that stay side by side, up to the widest access.
  std::uint32_t run_;
};

/// Whether a pointer that has already moved is subscripted again, by amounts that may differ in another launch. The
/// helper must then take the two together.
bool needsWholeOffsets(const Tokens& tokens, const Uses& uses, std::size_t last) {
  const auto along = [&](const Step& step) {
    return (step.dimension == last || step.flat) && tokens.textOf(step.index) != "0";
  };
  const auto moves = [&](const Step& step) { return along(step) && step.kept; };
  const auto continues = [&](const Step& step) { return along(step) && step.indirect; };
  const auto varies = [&](const Step& step) {
    return (moves(step) || continues(step)) && dependsOnLaunch(tokens, step.index);
  };
  return uses.walked || (std::ranges::any_of(uses.steps, moves) && std::ranges::any_of(uses.steps, continues) &&
                         std::ranges::any_of(uses.steps, varies));
}

/// The macro of one parameter that is the whole of every index, and bears on nothing else.
const MacroDefinition* indexMacroOf(const Source& source, std::size_t target) {
  const Tokens& tokens = source.tokens;
  const Uses& uses = source.uses[target];
  if (source.targets[target].shape.extents.size() > 1 || uses.steps.empty() || uses.obstacle) return nullptr;
  const std::optional<int> name = declarationOf(tokens, uses.steps.front().index.begin);
  const auto macro = std::ranges::find(tokens.macros(), name, &MacroDefinition::name);
  if (macro == tokens.macros().end() || !macro->parameters || tokens.inside(*macro->parameters).size() != 1)
    return nullptr;
  const bool everywhere = std::ranges::all_of(uses.steps, [&](const Step& step) {
    return tokens[step.index.begin].is(tokens[*name].text) && tokens.after(step.index.begin + 1) == step.index.end;
  });
  return everywhere && isConfined(source, *name) ? &*macro : nullptr;
}

std::string parameterOf(const Tokens& tokens, const MacroDefinition& macro) {
  return fmt::format("({})", tokens[*macro.parameters + 1].text);
}

/// Makes room for a skew, or rounds a flat array up for a swizzle.
Edits lengthening(const Source& source, std::size_t target, const Layout& layout, std::uint32_t used) {
  const Shape& shape = source.targets[target].shape;
  Shape reached = shape;
  reached.extents.back() = used;
  const std::int64_t more = std::int64_t{shapeUnder(reached, layout).extents.back()} - shape.extents.back();
  const auto* skew = std::get_if<Skew>(&layout);
  Edits edits;
  for (const std::vector<Span>& extents : source.uses[target].declarators) {
    const Span extent = extents.back();
    if (more <= 0 || extent.size() == 0) continue;
    if (skew == nullptr || used != shape.extents.back()) {
      append(edits, addingTo(source.tokens, extent, more));
      continue;
    }
    // As a formula, so that it follows the constants that the extent is made of.
    std::vector<std::string> names(shape.extents.size(), std::string(source.tokens.textOf(extent)));
    if (extent.size() > 1) names.back() = fmt::format("({})", names.back());
    edits.push_back(replacing(source.tokens.rangeOf(extent), indexMapsOf(shape, layout, names).front().expression));
  }
  return edits;
}

/// An index expression whose warps all make one request is simply written anew, unless that takes a table.
std::optional<Rewrite> redrawn(const Source& source, std::size_t target, const Layout& layout) {
  const Analysis& analysis = source.analysis;
  if (!analysis.outline.expression || analysis.trace.patterns.size() != 1) return std::nullopt;
  const Target& array = source.targets[target];
  const std::optional<Request> moved = Workload(analysis, array, &SiteReport::written)
                                           .moved(analysis.trace.patterns.front(), Placement(array.shape, layout));
  if (!moved) return std::nullopt;
  const bool wasTable = source.tokens[source.uses[target].steps.front().index.begin].is("{");
  if (!wasTable && expressionFor(drawingOf(*moved)).starts_with('{')) return std::nullopt;
  return Rewrite{writeDrawing(source.tokens.text(), analysis.outline, drawingOf(*moved), analysis.trace.launch.block)};
}

}  // namespace

Rewrites rewriteIndices(const Source& source, std::size_t target, const Layout& layout, std::uint32_t used) {
  const Tokens& tokens = source.tokens;
  if (source.uses[target].obstacle) return tl::unexpected(*source.uses[target].obstacle);
  std::vector<Rewrite> rewrites;
  const Edits room = lengthening(source, target, layout, used);
  const Uses& uses = source.uses[target];
  if (!room.empty() && uses.fixedExtents) return tl::unexpected(*uses.fixedExtents);
  const auto add = [&](Edits edits) {
    append(edits, room);
    if (std::ranges::count(rewrites, edits, &Rewrite::edits) == 0) rewrites.push_back({std::move(edits)});
  };
  if (std::optional<Rewrite> rewrite = redrawn(source, target, layout)) rewrites.push_back(std::move(*rewrite));

  const MacroDefinition* macro = indexMacroOf(source, target);
  if (macro != nullptr && tokens.textOf(macro->body) == parameterOf(tokens, *macro)) {
    const IndexMap map = indexMapsOf(source.targets[target].shape, layout, {parameterOf(tokens, *macro)}).front();
    add({replacing(tokens.rangeOf(macro->body), fmt::format("({})", map.expression))});
    return rewrites;
  }
  const IndexRewriter rewriter(source, target, layout);
  if (needsWholeOffsets(tokens, uses, source.targets[target].shape.last())) {
    const auto outOfReach = [](const Step& step) {
      return step.indirect && !step.kept && (step.cast || step.flat || step.pointer.size() == 0);
    };
    if (std::ranges::any_of(uses.steps, outOfReach))
      return tl::unexpected<std::string>("a pointer into it moves by steps that depend on the launch");
    add(rewriter.edits(Style::FromTheStart));
    return rewrites;
  }
  for (const Style style : {Style::TermOutside, Style::Whole, Style::RemainderOutside, Style::FromTheStart}) {
    add(rewriter.edits(style));
  }
  return rewrites;
}

Edits rewriteFlatSteps(const Source& source, std::size_t target, const Pad& pad) {
  return IndexRewriter(source, target, pad).flatEdits();
}

std::optional<Rewrite> emptyIndexMacro(const Source& source, std::size_t target) {
  const MacroDefinition* macro = indexMacroOf(source, target);
  if (macro == nullptr) return std::nullopt;
  return Rewrite{{replacing(source.tokens.rangeOf(macro->body), parameterOf(source.tokens, *macro))}};
}

}  // namespace bankscope::fixing
