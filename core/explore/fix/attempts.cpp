#include "explore/fix/attempts.h"

#include <algorithm>

#include <fmt/format.h>

#include "explore/fix/expressions.h"
#include "explore/fix/naming.h"
#include "explore/fix/pitch.h"
#include "explore/fix/proof.h"
#include "explore/fix/rewrite.h"
#include "explore/fix/search.h"

namespace bankscope::fixing {
namespace {

/// A text that layouts are written into: the script itself, or the script with a pad taken out.
struct Base {
  const Source& source;
  /// How it differs from the script, to end a title: ", PAD = 0".
  std::string difference;
  /// How far the last dimension's indices can reach.
  std::uint32_t used = 0;
};

bool overlap(const Edits& edits) {
  return std::ranges::adjacent_find(edits, [](const TextEdit& a, const TextEdit& b) { return a.end > b.begin; }) !=
         edits.end();
}

/// Whether an index that did not run may reach past those that did, as that of a halo does.
bool mayReachFurther(const Source& source) {
  const std::vector<Step>& steps = source.uses.steps;
  return std::ranges::any_of(steps, [&](const Step& step) {
    const auto ranAlike = [&](const Step& other) {
      return !other.idle && other.dimension == step.dimension &&
             source.tokens.textOf(other.index) == source.tokens.textOf(step.index);
    };
    return step.idle && step.dimension == source.target.shape.last() && !isZero(source.tokens, step.index) &&
           std::ranges::none_of(steps, ranAlike);
  });
}

class Attempter {
 public:
  explicit Attempter(const Source& source)
      : source_(source), before_(figuresOf(source.analysis)), sparesAreFree_(!mayReachFurther(source)) {}

  Attempts attempts() && {
    const Target& target = source_.target;
    const Base script{source_, "", target.shape.extents.back()};
    tryLayouts(script);
    if (const std::optional<Pad> pad = padToTakeOut(source_.analysis, target)) {
      const Rewrites rewrites = rewriteDeclaration(source_, *pad);
      if (rewrites) tryWithoutPad(rewrites->front(), changeFor(source_.analysis.written.trace, target, *pad));
    }
    for (const PitchConstant& pitch : pitchConstantsOf(source_)) tryPitch(script, pitch);
    if (const std::optional<Rewrite> rewrite = emptyIndexMacro(source_)) tryWithoutMacro(*rewrite);
    return std::move(attempts_);
  }

 private:
  void tryLayouts(const Base& base) {
    const Source& source = base.source;
    const Target& target = source.target;
    if (!hasConflicts(source.analysis, target)) return;
    for (const Promise& promise : searchLayouts(source.analysis, target, likelyPitchesOf(source), source_.stop)) {
      const LayoutKind kind = kindOf(promise.layout);
      const bool indices = kind == LayoutKind::Skew || kind == LayoutKind::Swizzle;
      tryRewrites(
          base, target, promise,
          indices ? rewriteIndices(source, promise.layout, base.used) : rewriteDeclaration(source, promise.layout));
    }
  }

  void tryPitch(const Base& script, const PitchConstant& pitch) {
    for (const Promise& promise : searchPads(source_.analysis, pitch.rows, source_.stop)) {
      const std::optional<Rewrite> rewrite = rewritePitch(source_, pitch, std::get<Pad>(promise.layout));
      if (rewrite) tryRewrites(script, pitch.rows, promise, std::vector{*rewrite});
    }
    if (const std::optional<Pad> pad = padToTakeOut(source_.analysis, pitch.rows)) {
      const std::optional<Rewrite> rewrite = rewritePitch(source_, pitch, *pad);
      if (rewrite) tryWithoutPad(*rewrite, changeFor(source_.analysis.written.trace, pitch.rows, *pad));
    }
  }

  void tryWithoutPad(const Rewrite& removal, LayoutChange change) {
    const std::optional<Analysis> bare = tryRemoval(removal, std::move(change));
    if (!bare) return;
    const Source source(*bare, source_.index, source_.analyzer, source_.stop);
    const std::string difference = removal.constant.empty() ? "without the pad" : removal.constant;
    tryLayouts({source, ", " + difference, source.target.shape.extents.back()});
  }

  /// The array keeps the length that it had for the macro's pad.
  void tryWithoutMacro(const Rewrite& removal) {
    const std::string& name = source_.target.name;
    const std::optional<Analysis> bare = tryRemoval(removal, {.array = name, .title = "Index " + name + " plainly"});
    if (!bare) return;
    const Source source(*bare, source_.index, source_.analyzer, source_.stop);
    tryLayouts({source, "", Workload(*bare, source.target, ReadingKind::Written).highestIndex(0) + 1});
  }

  /// The script without a pad, if that can be searched again. Accesses may merge in it that did not.
  std::optional<Analysis> tryRemoval(const Rewrite& removal, LayoutChange change) {
    if (!sparesAreFree_) return std::nullopt;
    Analysis bare = source_.analyzeWith(removal.edits);
    if (whyNotEquivalent(source_.analysis, bare)) return std::nullopt;
    keepIfBetter(bare, std::move(change), removal);
    if (whyUnprovable(bare, targetsOf(bare)[source_.index])) return std::nullopt;
    return bare;
  }

  void tryRewrites(const Base& base, const Target& target, const Promise& promise, const Rewrites& rewrites) {
    const Analysis& analysis = base.source.analysis;
    const std::int64_t expected =
        figuresOf(analysis).compiled + promise.compiled - countsOf(analysis, target, ReadingKind::Compiled).wavefronts;
    if (expected >= before_.compiled) return;
    LayoutChange change = changeFor(analysis.written.trace, target, promise.layout);
    for (const std::string& sibling : base.source.uses.siblings) change.title += ", " + sibling + " likewise";
    if (change.kind != LayoutKind::Pad) change.title += base.difference;
    if (!rewrites) {
      decline(change, expected, rewrites.error());
      return;
    }
    std::optional<std::string> firstFlaw;
    bool proved = false;
    for (const Rewrite& rewrite : *rewrites) {
      if (overlap(tidied(base.source.tokens.text(), rewrite.edits))) continue;
      const Analysis after = base.source.analyzeWith(rewrite.edits);
      const std::optional<std::string> flaw = flawIn(after, promise);
      if (!firstFlaw) firstFlaw = flaw;
      if (flaw) continue;
      proved = true;
      keepIfBetter(after, change, rewrite);
      if (figuresOf(after).compiled <= expected && figuresOf(after).blocks >= before_.blocks) break;
    }
    if (!proved) decline(change, expected, "in a trial, " + firstFlaw.value_or("its edits overlapped"));
  }

  std::optional<std::string> flawIn(const Analysis& after, const Promise& promise) const {
    if (std::optional<std::string> flaw = whyNotEquivalent(source_.analysis, after)) return flaw;
    const Counts written = countsOf(after, targetsOf(after)[source_.index], ReadingKind::Written);
    if (written.wavefronts != promise.written) return "the edit did not reach every access";
    return std::nullopt;
  }

  void keepIfBetter(const Analysis& after, LayoutChange change, const Rewrite& rewrite) {
    const FixFigures figures = figuresOf(after);
    if (figures.compiled >= before_.compiled) return;
    if (!rewrite.constant.empty()) change.title += ": " + rewrite.constant;
    attempts_.fixes.push_back({{std::move(change)}, after.script.text, figures});
  }

  void decline(const LayoutChange& change, std::int64_t expected, const std::string& why) {
    if (attempts_.declined && attempts_.declined->expected <= expected) return;
    attempts_.declined = {change.array, fmt::format("{} is not rewritten, because {}.", change.array, why), change,
                          expected};
  }

  const Source& source_;
  FixFigures before_;
  /// What this launch leaves untouched at the end of a row may be taken for a pad.
  bool sparesAreFree_;
  Attempts attempts_;
};

}  // namespace

Attempts attemptsOn(const Source& source) { return Attempter(source).attempts(); }

}  // namespace bankscope::fixing
