#include <algorithm>

#include <fmt/format.h>

#include "edit/drawing.h"
#include "explore/fix/declarations.h"
#include "explore/fix/dependence.h"
#include "explore/fix/expressions.h"
#include "explore/fix/index_rewriter.h"
#include "explore/fix/rewrite.h"
#include "explore/fix/workload.h"

namespace bankscope::fixing {
namespace {

/// Whether the file gives the target other extents, for which a swizzle may not stay inside it.
bool mayLeaveOtherShapes(const FixContext& context, const Swizzle& swizzle) {
  const Shape& shape = context.target.shape;
  std::vector<Span> extents = context.uses.carvedExtents;
  const bool isAlsoFlat = std::ranges::any_of(context.uses.subscripts, &Subscript::flat);
  for (const std::vector<Span>& declarator : context.uses.declarators) {
    for (std::size_t dimension = 0; dimension < shape.extents.size(); ++dimension) {
      if ((swizzle.targets() & shape.bitsOf(dimension)) != 0 || (isAlsoFlat && dimension > 0))
        extents.push_back(declarator[dimension]);
    }
  }
  return haveSeveralValues(context, std::move(extents));
}

/// Finds a macro of one parameter that makes up the whole of every index, as in `a[IDX(i)]`, and affects nothing else.
const MacroDefinition* indexMacroOf(const FixContext& context) {
  const Tokens& tokens = context.tokens;
  const Uses& uses = context.uses;
  if (context.target.shape.extents.size() > 1 || uses.subscripts.empty() || uses.obstacle) return nullptr;
  const std::optional<int> name = declarationOf(tokens, uses.subscripts.front().index.begin);
  const auto macro = std::ranges::find(tokens.macros(), name, &MacroDefinition::name);
  if (macro == tokens.macros().end() || !macro->parameters || tokens.inside(*macro->parameters).size() != 1)
    return nullptr;
  const bool everywhere = std::ranges::all_of(uses.subscripts, [&](const Subscript& subscript) {
    return tokens[subscript.index.begin].is(tokens[*name].text) &&
           tokens.after(subscript.index.begin + 1) == subscript.index.end;
  });
  return everywhere && affectsOnlyLayout(context, *name) ? &*macro : nullptr;
}

std::string parameterOf(const Tokens& tokens, const MacroDefinition& macro) {
  return fmt::format("({})", tokens[*macro.parameters + 1].text);
}

/// Makes room for a skew, or rounds a flat array up for a swizzle.
Edits lengthening(const FixContext& context, const Layout& layout, std::uint32_t used) {
  const Shape& shape = context.target.shape;
  Shape reached = shape;
  reached.extents.back() = used;
  const std::int64_t more = std::int64_t{shapeUnder(reached, layout).extents.back()} - shape.extents.back();
  const auto* skew = std::get_if<Skew>(&layout);
  Edits edits;
  for (const std::vector<Span>& extents : context.uses.declarators) {
    const Span extent = extents.back();
    if (more <= 0 || extent.size() == 0) continue;
    if (skew == nullptr || used != shape.extents.back()) {
      append(edits, addingTo(context.tokens, extent, more));
      continue;
    }
    // The new extent is written as a formula, so that it still follows the constants that the old one is made of.
    std::vector<std::string> names(shape.extents.size(), std::string(context.tokens.textOf(extent)));
    if (extent.size() > 1) names.back() = fmt::format("({})", names.back());
    edits.push_back(replacing(context.tokens.rangeOf(extent), indexMapsOf(shape, layout, names).front().expression));
  }
  return edits;
}

/// If all warps of an index expression make the same request, this writes a new expression for the moved lanes. It
/// gives up if that would turn a formula into a table.
std::optional<Rewrite> redrawn(const FixContext& context, const Layout& layout) {
  const Analysis& analysis = context.analysis;
  if (!analysis.outline.expression || analysis.written.trace.patterns.size() != 1) return std::nullopt;
  const Target& array = context.target;
  const std::optional<Request> moved =
      Workload(analysis, array, ReadingKind::Written)
          .moved(analysis.written.trace.patterns.front(), AddressMap(array.shape, layout));
  if (!moved) return std::nullopt;
  const bool wasTable = context.tokens[context.uses.subscripts.front().index.begin].is("{");
  if (!wasTable && expressionFor(drawingOf(*moved)).starts_with('{')) return std::nullopt;
  return Rewrite{writeDrawing(context.tokens.text(), analysis.outline, drawingOf(*moved), analysis.launch().block)};
}

}  // namespace

Rewrites rewriteIndices(const FixContext& context, const Layout& layout, std::uint32_t used) {
  const Tokens& tokens = context.tokens;
  const Uses& uses = context.uses;
  if (uses.obstacle) return tl::unexpected(*uses.obstacle);
  if (const auto* swizzle = std::get_if<Swizzle>(&layout); swizzle != nullptr && mayLeaveOtherShapes(context, *swizzle))
    return tl::unexpected<std::string>(severalShapes);
  const Edits room = lengthening(context, layout, used);
  if (used != context.target.shape.extents.back() && context.target.shape.isOpenEnded)
    return tl::unexpected<std::string>(severalShapes);
  if (!room.empty() && uses.fixedExtents) return tl::unexpected(*uses.fixedExtents);
  std::vector<Rewrite> rewrites;
  const auto add = [&](Edits edits) {
    append(edits, room);
    if (std::ranges::count(rewrites, edits, &Rewrite::edits) == 0) rewrites.push_back({std::move(edits)});
  };
  if (std::optional<Rewrite> rewrite = redrawn(context, layout)) rewrites.push_back(std::move(*rewrite));

  const MacroDefinition* macro = indexMacroOf(context);
  if (macro != nullptr && tokens.textOf(macro->body) == parameterOf(tokens, *macro)) {
    const IndexMap map = indexMapsOf(context.target.shape, layout, {parameterOf(tokens, *macro)}).front();
    add({replacing(tokens.rangeOf(macro->body), fmt::format("({})", map.expression))});
    return rewrites;
  }
  const IndexRewriter rewriter(context, layout);
  std::vector<IndexStyle> styles{IndexStyle::TermOutside, IndexStyle::Whole, IndexStyle::RemainderOutside,
                                 IndexStyle::FromTheStart};
  if (rewriter.needsWholeOffsets()) styles = {IndexStyle::FromTheStart};
  for (const IndexStyle style : styles) {
    if (!rewriter.whyUnsafe(style)) add(rewriter.edits(style));
  }
  if (rewrites.empty()) return tl::unexpected(*rewriter.whyUnsafe(styles.front()));
  return rewrites;
}

std::optional<Rewrite> emptyIndexMacro(const FixContext& context) {
  const MacroDefinition* macro = indexMacroOf(context);
  if (macro == nullptr) return std::nullopt;
  return Rewrite{{replacing(context.tokens.rangeOf(macro->body), parameterOf(context.tokens, *macro))}};
}

}  // namespace bankscope::fixing
