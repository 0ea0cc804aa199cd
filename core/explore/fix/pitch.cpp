#include "explore/fix/pitch.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "explore/fix/declarations.h"
#include "explore/fix/dependence.h"
#include "explore/fix/expressions.h"
#include "model/pausing.h"
#include "script/lex/literals.h"

namespace bankscope::fixing {
namespace {

/// A trial adds this much to a constant. A multiple of 16 keeps every access aligned.
constexpr int trialIncrement = 16;
constexpr std::size_t mostTrials = 4;

std::vector<int> tokensBehindIndices(const FixContext& context) {
  std::vector<Span> indices(context.uses.subscripts.size());
  std::ranges::transform(context.uses.subscripts, indices.begin(), &Subscript::index);
  return tokensBehind(context.tokens, indices);
}

bool isConstant(const Tokens& tokens, int declaration) {
  const std::optional<Span> value = valueOf(tokens, declaration);
  if (!value) return false;
  for (int token = value->begin; token < value->end; ++token) {
    if (isAnyOf(tokens[token], {"threadIdx", "tx", "ty", "tz", "tid", "lane", "warp"})) return false;
  }
  return true;
}

/// Infers the length of a row from a trial. If the constant really is a pitch, each element of row r has moved by r *
/// `trialIncrement` elements. Returns nothing if the elements moved in any other way.
std::optional<std::uint32_t> pitchShownBy(const Trace& before, const Trace& after, const Target& target) {
  if (before.requests.size() != after.requests.size() || before.arrays.size() != after.arrays.size())
    return std::nullopt;
  const std::uint32_t size = target.shape.elementBytes;
  std::map<std::int64_t, std::int64_t> rowOf;
  std::set<PatternId> seen;
  for (RequestId id = 0; id < before.requests.size(); ++id) {
    mayPauseInTightLoop();
    if (before.siteOf(id).array != target.array || !seen.insert(before.requests[id].pattern).second) continue;
    for (int lane : LanesOf(servedLanes(before.patternOf(id)))) {
      const std::int64_t from = before.patternOf(id).address[lane] - target.base;
      const std::int64_t to = std::int64_t{after.patternOf(id).address[lane]} - after.arrays[target.array].base;
      rowOf[from / size] = (to - from) / (trialIncrement * size);
    }
  }
  std::optional<std::int64_t> pitch;
  for (const auto& [element, row] : rowOf) {
    if (row > 0) pitch = std::min(pitch.value_or(element), element / row);
  }
  const bool rows =
      pitch > 0 && std::ranges::all_of(rowOf, [&](const auto& each) { return each.first / *pitch == each.second; });
  return rows ? std::optional<std::uint32_t>(*pitch) : std::nullopt;
}

}  // namespace

std::vector<PitchConstant> pitchConstantsOf(const FixContext& context) {
  const Tokens& tokens = context.tokens;
  const Target& flat = context.target;
  if (!flat.member.empty() || context.uses.fixedExtents) return {};
  // Each row of `stages[2][ROWS * PITCH]` is a flat array.
  const bool isStaged = flat.shape.extents.size() > 1;
  if (isStaged && (context.uses.declarators.empty() ||
                   countOutsideBrackets(tokens, context.uses.declarators.front().back(), "*") == 0))
    return {};
  std::vector<PitchConstant> constants;
  std::set<int> tried;
  for (const int token : tokensBehindIndices(context)) {
    if (!isName(tokens[token]) || !isFactor(tokens, token) || tried.size() == mostTrials) continue;
    const std::optional<int> declaration = declarationOf(tokens, token);
    if (!declaration || tried.contains(*declaration) || !isConstant(tokens, *declaration)) continue;
    const std::optional<Rewrite> trial = addingToConstant(context, *declaration, trialIncrement);
    if (!trial) continue;
    tried.insert(*declaration);
    const Analysis after = context.analyzeWith(trial->edits);
    const std::optional<std::uint32_t> pitch = pitchShownBy(context.analysis.written.trace, after.written.trace, flat);
    if (!pitch) continue;
    const SharedArray& array = context.analysis.written.trace.arrays[flat.array];
    PitchConstant constant{*declaration, flat, after.written.trace.arrays[flat.array].bytes > array.bytes};
    if (isStaged && !constant.sizeFollows) continue;
    constant.rows.shape.extents = {static_cast<std::uint32_t>((flat.shape.elements() + *pitch - 1) / *pitch), *pitch};
    constant.rows.growable |= constant.sizeFollows;
    constants.push_back(std::move(constant));
  }
  return constants;
}

std::optional<Rewrite> rewritePitch(const FixContext& context, const PitchConstant& pitch, const Pad& pad) {
  std::optional<Rewrite> rewrite = addingToConstant(context, pitch.declaration, pad.by);
  const Uses& uses = context.uses;
  if (!rewrite || pitch.sizeFollows || pad.by < 0 || uses.declarators.empty()) return rewrite;
  if (context.target.shape.isOpenEnded) return std::nullopt;
  const std::int64_t more = shapeUnder(pitch.rows.shape, pad).elements() - context.target.shape.elements();
  append(rewrite->edits, addingTo(context.tokens, uses.declarators.front().front(), more));
  return rewrite;
}

std::optional<Rewrite> withoutSpelledPad(const FixContext& context) {
  const Tokens& tokens = context.tokens;
  const Uses& uses = context.uses;
  const auto escapesProof = [&](const Subscript& each) { return isUnproved(context, each); };
  if (context.target.shape.extents.size() > 1 || uses.declarators.size() != 1 || uses.obstacle) return std::nullopt;
  const Span extent = uses.declarators.front().front();
  const auto isPaddedRow = [&](int bracket) {
    return tokens[bracket + 2].is("+") && script::numberSpelled(tokens[bracket + 3].text) &&
           tokens[bracket + 4].is(")");
  };
  const std::vector<int> brackets = tokens.find("(", extent);
  const auto row = std::ranges::find_if(brackets, isPaddedRow);
  if (row == brackets.end() || std::ranges::any_of(uses.subscripts, escapesProof)) return std::nullopt;
  std::set<int> places{*row};
  for (const Subscript& subscript : uses.subscripts) {
    for (const int bracket : tokens.find("(", subscript.index)) {
      if (isPaddedRow(bracket) && tokens[bracket + 1].is(tokens[*row + 1].text) &&
          tokens[bracket + 3].is(tokens[*row + 3].text))
        places.insert(bracket);
    }
  }
  Rewrite rewrite;
  for (const int bracket : places) {
    // A macro's body may need the brackets.
    const bool isNumber = script::numberSpelled(tokens[bracket + 1].text).has_value();
    rewrite.edits.push_back(
        replacing(tokens.rangeOf(isNumber ? Span{bracket, bracket + 5} : Span{bracket + 1, bracket + 4}),
                  std::string(tokens[bracket + 1].text)));
  }
  return rewrite;
}

std::vector<std::uint32_t> likelyPitchesOf(const FixContext& context) {
  std::set<std::uint32_t> pitches;
  const std::vector<ConstantOutline>& constants = context.analysis.outline.constants;
  for (const int token : tokensBehindIndices(context)) {
    if (!isFactor(context.tokens, token)) continue;
    const std::string_view text = context.tokens[token].text;
    const auto constant = std::ranges::find(constants, text, &ConstantOutline::name);
    const std::uint64_t value = constant != constants.end()
                                    ? constant->value
                                    : script::numberSpelled(text).value_or(script::NumberLiteral{}).integer;
    if (value > 2 && value < 1U << 16 && !std::has_single_bit(value)) pitches.insert(value);
  }
  return {pitches.begin(), pitches.end()};
}

}  // namespace bankscope::fixing
