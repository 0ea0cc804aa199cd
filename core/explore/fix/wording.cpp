#include "explore/fix/wording.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "edit/tokens.h"
#include "explore/fix/index_map.h"
#include "trace/numbers.h"

namespace bankscope::fixing {
namespace {

/// CuTe and the copy engine swizzle a flat offset into the array. A cell is such an offset only if the inner extents
/// are powers of two.
void nameSwizzle(const Shape& shape, const Swizzle& swizzle, const std::string& element, LayoutChange& change) {
  const int base = std::countr_zero(swizzle.targets());
  const int bits = std::popcount(swizzle.targets());
  const int shift = swizzle.terms.front().shift;
  if (!shape.isLinear() || swizzle.terms.size() > 1 || !std::has_single_bit((swizzle.targets() >> base) + 1) ||
      shift < bits)
    return;
  change.cute = fmt::format("Swizzle<{},{},{}> on {}{}elements of {}", bits, base, shift, element,
                            element.empty() ? "" : " ", counted(shape.elementBytes, "byte"));
  // The engine's box must be as wide as the mode says. A flat array does not show its rows.
  const bool fitsRows = shape.extents.size() > 1 && shape.extents.back() * shape.elementBytes == 16U << bits;
  if (shape.elementBytes << base == 16 && shift == 3 && fitsRows) {
    change.tensorMap = fmt::format("CU_TENSOR_MAP_SWIZZLE_{}B", 16 << bits);
  }
}

std::string expressionOf(const std::string& name, const Shape& shape, const Layout& layout) {
  const std::vector<std::string> names = indexNames(shape, {"c", "r", "p"});
  std::vector<std::string> indices = names;
  for (const IndexMap& map : indexMapsOf(shape, layout, names)) indices[map.dimension] = map.expression;
  if (const auto* swap = std::get_if<Swap>(&layout)) std::swap(indices[swap->first], indices[swap->second]);
  if (indices == names) return {};
  std::string expression = name;
  for (const std::string& index : indices) expression += "[" + index + "]";
  return expression;
}

std::string padTitle(const Target& target, const Pad& pad) {
  const std::uint32_t extent = shapeUnder(target.shape, pad).extents[pad.dimension];
  if (pad.by < 0) return fmt::format("Take the pad out of {}", target.name);
  if (pad.dimension == target.shape.last()) return fmt::format("Pad rows of {} to {}", target.name, extent);
  return fmt::format("Pad dimension {} of {} to {}", pad.dimension + 1, target.name, extent);
}

bool lanesTakeTurnsAtOneWord(const Request& request, const Arch& arch) {
  return phaseRulesFor(request, arch).sharing == Sharing::None && someShareAnAddress(request);
}

bool declaresArrayInTemplate(const Analysis& analysis) {
  const Tokens tokens(analysis.script.text);
  const Trace& trace = analysis.written.trace;
  return std::ranges::any_of(trace.arrays, [&](const SharedArray& array) {
    const std::optional<ByteRange> name = trace.sources.bytesInScript(array.declaration);
    return name && !tokens.find("template", tokens.outermostStatementOf(tokens.at(name->begin))).empty();
  });
}

}  // namespace

LayoutChange changeFor(const Trace& trace, const Target& target, const Layout& layout) {
  const std::string& element = trace.arrays[target.array].elementType;
  LayoutChange change{
      .array = target.name, .kind = kindOf(layout), .expression = expressionOf(target.name, target.shape, layout)};
  if (const auto* pad = std::get_if<Pad>(&layout)) {
    change.title = trace.arrays[target.array].implicit ? "Change the stride" : padTitle(target, *pad);
  } else if (const auto* skew = std::get_if<Skew>(&layout)) {
    change.title = fmt::format("Pad every {} elements: {}", skew->every, change.expression);
  } else if (const auto* swizzle = std::get_if<Swizzle>(&layout)) {
    change.title = "Swizzle: " + change.expression;
    nameSwizzle(target.shape, *swizzle, target.member.empty() ? element : "", change);
  } else if (std::holds_alternative<Swap>(layout)) {
    change.title = "Swap dimensions: " + change.expression;
  } else {
    change.title = fmt::format("Pad {} to {} bytes", element, shapeUnder(target.shape, layout).elementBytes);
  }
  return change;
}

std::string whyNothingHelps(const Analysis& analysis, const Target& target) {
  const Trace& trace = analysis.written.trace;
  for (const SiteId site : target.sites) {
    const std::optional<RequestId> worst = analysis.written.report.sites[site].worst;
    if (worst && lanesTakeTurnsAtOneWord(trace.patternOf(*worst), trace.launch.arch)) {
      return fmt::format(
          "No layout of {} helps: the lanes of {} take turns at one address, wherever that lies. "
          "Combine them within the warp first, or give them more counters.",
          target.name, mentionOf(trace, trace.sites[site]));
    }
  }
  const SharedArray& array = trace.arrays[target.array];
  if (target.member.empty() && array.extents.empty() && !array.implicit)
    return fmt::format("No layout of {} was searched for, because no array was found in it.", target.name);
  return fmt::format(
      "The search found no padding, swizzle or order of dimensions that fits and removes a tenth of the conflicts in "
      "the array {}. Each that it tried leaves them, moves them to another access, or breaks up a wide one.",
      target.name);
}

std::string whyNothingNeedsFixing(const Analysis& analysis) {
  const Report& report = analysis.written.report;
  if (analysis.written.trace.sites.empty()) return "Nothing to fix: the script has no shared access.";
  if (analysis.launch().isBlockGuessed && report.totals.all().conflicts == 0) {
    return fmt::format("No conflict was found, but the block of {} threads is a guess: give it with block(...).",
                       shapeText(analysis.launch().block));
  }
  if (!report.complete) return "No conflict was found, but not all of the script was analysed.";
  if (const std::int64_t conflicts = report.totals.all().conflicts; conflicts > 0) {
    return fmt::format(
        "Nothing to fix: the optimiser should do away with the {} as written, and a new layout could "
        "keep it from that.",
        counted(conflicts, "conflict"));
  }
  return "Nothing to fix: no access has a conflict.";
}

std::string scopeOfProof(const Analysis& analysis, const std::vector<Fix>& fixes) {
  if (analysis.outline.form == Form::Expression) {
    return "Each fix was run again for the analysed launch. It changes only the index: the data must be laid out to "
           "match.";
  }
  std::string note =
      "Each fix was run again, and every load reads what it read before. That holds for the analysed launch";
  if (analysis.launch().isBlockGuessed) {
    note += fmt::format(", whose block of {} threads is a guess: give it with block(...).",
                        shapeText(analysis.launch().block));
  } else {
    note += analysis.written.report.complete ? "." : ", and under the assumptions that it ran on.";
  }
  if (declaresArrayInTemplate(analysis))
    note += " It may not hold for an instance of the template that neither the file nor the settings name.";
  const auto& arrays = analysis.written.trace.arrays;
  const bool swizzlesDynamic = std::ranges::any_of(fixes, [&](const Fix& fix) {
    const auto array = std::ranges::find(arrays, fix.changes.front().array, &SharedArray::name);
    return array != arrays.end() && array->dynamic && array->extents.size() == 1 &&
           fix.changes.front().kind == LayoutKind::Swizzle;
  });
  if (swizzlesDynamic) {
    note += fmt::format(
        " A swizzle of dynamic memory holds in another launch if the array fills whole rows of {} bytes there.",
        analysis.launch().arch.rowBytes());
  }
  const bool resizesDynamic = std::ranges::any_of(fixes, [&](const Fix& fix) {
    const auto array = std::ranges::find(arrays, fix.changes.front().array, &SharedArray::name);
    return array != arrays.end() && array->dynamic && fix.after.sharedBytes > figuresOf(analysis).sharedBytes;
  });
  return resizesDynamic ? note + " Where dynamic memory grows, the launch must ask for as much more." : note;
}

}  // namespace bankscope::fixing
