#include "explore/fix/trials.h"

#include <algorithm>

#include <fmt/format.h>

#include "explore/fix/pitch.h"
#include "explore/fix/proof.h"
#include "explore/fix/rewrite.h"
#include "explore/fix/rows.h"
#include "explore/fix/search.h"
#include "explore/fix/wording.h"

namespace bankscope::fixing {
namespace {

/// A text that layouts are written into: the script itself, or the script with a pad taken out.
struct Baseline {
  const FixContext& context;
  /// How it differs from the script, worded as the end of a title: ", PAD = 0".
  std::string difference;
  /// How many elements of the last dimension the indices can reach.
  std::uint32_t used = 0;
};

bool overlap(const Edits& edits) {
  return std::ranges::adjacent_find(edits, [](const TextEdit& a, const TextEdit& b) { return a.end > b.begin; }) !=
         edits.end();
}

class TrialRunner {
 public:
  explicit TrialRunner(const FixContext& context)
      : context_(context), before_(figuresOf(context.analysis)), untouchedIsPadding_(!mayReachFurther(context, context.target, context.uses)) {}

  TrialResults run() && {
    const Target& target = context_.target;
    const Baseline script{context_, "", target.shape.extents.back()};
    tryLayouts(script);
    if (const std::optional<Pad> pad = padToTakeOut(context_.analysis, target)) {
      const Rewrites rewrites = rewriteDeclaration(context_, *pad);
      if (rewrites) tryWithoutPad(rewrites->front(), changeFor(context_.analysis.written.trace, target, *pad));
    }
    for (const PitchConstant& pitch : pitchConstantsOf(context_)) tryPitch(script, pitch);
    if (const std::optional<Rewrite> rewrite = withoutSpelledPad(context_))
      tryWithoutPad(*rewrite, {.array = target.name, .title = "Take the pad out of " + target.name});
    if (const std::optional<Rewrite> rewrite = emptyIndexMacro(context_)) tryWithoutMacro(*rewrite);
    if (results_.fixes.empty() && !results_.declined) results_.declined = std::move(unpaid_);
    return std::move(results_);
  }

 private:
  void tryLayouts(const Baseline& baseline) {
    const FixContext& context = baseline.context;
    const Target& target = context.target;
    if (!hasConflicts(context.analysis, target)) return;
    for (const Candidate& candidate :
         searchLayouts(context.analysis, target, likelyPitchesOf(context), context_.stop)) {
      const LayoutKind kind = kindOf(candidate.layout);
      const bool indices = kind == LayoutKind::Skew || kind == LayoutKind::Swizzle;
      tryRewrites(baseline, target, candidate,
                  indices ? rewriteIndices(context, candidate.layout, baseline.used)
                          : rewriteDeclaration(context, candidate.layout));
    }
  }

  void tryPitch(const Baseline& script, const PitchConstant& pitch) {
    for (const Candidate& candidate : searchPads(context_.analysis, pitch.rows, context_.stop)) {
      const std::optional<Rewrite> rewrite = rewritePitch(context_, pitch, std::get<Pad>(candidate.layout));
      if (rewrite) tryRewrites(script, pitch.rows, candidate, std::vector{*rewrite});
    }
    if (const std::optional<Pad> pad = padToTakeOut(context_.analysis, pitch.rows)) {
      const std::optional<Rewrite> rewrite = rewritePitch(context_, pitch, *pad);
      if (rewrite) tryWithoutPad(*rewrite, changeFor(context_.analysis.written.trace, pitch.rows, *pad));
    }
  }

  void tryWithoutPad(const Rewrite& removal, LayoutChange change) {
    const std::optional<Analysis> bare = tryRemoval(removal, std::move(change));
    if (!bare) return;
    const FixContext context(*bare, context_.index, context_.analyzer, context_.stop);
    const std::string difference = removal.constant.empty() ? "without the pad" : removal.constant;
    tryLayouts({context, ", " + difference, context.target.shape.extents.back()});
  }

  /// Tries layouts on the script with its index macro emptied. The array keeps the extra length that it had for the
  /// macro's padding.
  void tryWithoutMacro(const Rewrite& removal) {
    const std::string& name = context_.target.name;
    const std::optional<Analysis> bare = tryRemoval(removal, {.array = name, .title = "Index " + name + " plainly"});
    if (!bare) return;
    const FixContext context(*bare, context_.index, context_.analyzer, context_.stop);
    tryLayouts({context, "", Workload(*bare, context.target, ReadingKind::Written).highestIndex(0) + 1});
  }

  /// Runs the script with its padding removed, and keeps that as a fix if it costs less, since accesses may now merge
  /// that did not before. Returns the analysis if layouts can be searched for in it.
  std::optional<Analysis> tryRemoval(const Rewrite& removal, LayoutChange change) {
    if (!untouchedIsPadding_) return std::nullopt;
    Analysis bare = context_.analyzeWith(removal.edits);
    if (whyNotEquivalent(context_.analysis, bare)) return std::nullopt;
    keepIfBetter(bare, std::move(change), removal);
    if (whyUnprovable(bare, targetsOf(bare)[context_.index])) return std::nullopt;
    return bare;
  }

  void tryRewrites(const Baseline& baseline, const Target& target, const Candidate& candidate,
                   const Rewrites& rewrites) {
    const Analysis& analysis = baseline.context.analysis;
    const std::int64_t expected = figuresOf(analysis).compiled + candidate.compiled -
                                  countsOf(analysis, target, ReadingKind::Compiled).wavefronts;
    if (expected >= before_.compiled) return;
    LayoutChange change = changeFor(analysis.written.trace, target, candidate.layout);
    for (const std::string& sibling : baseline.context.uses.siblings) change.title += ", " + sibling + " likewise";
    if (change.kind != LayoutKind::Pad) change.title += baseline.difference;
    if (!rewrites) {
      decline(change, expected, rewrites.error());
      return;
    }
    std::optional<std::string> firstMismatch;
    bool proved = false;
    const std::size_t kept = results_.fixes.size();
    for (const Rewrite& rewrite : *rewrites) {
      if (overlap(tidied(baseline.context.tokens.text(), rewrite.edits))) continue;
      const Analysis after = baseline.context.analyzeWith(rewrite.edits);
      const std::optional<std::string> mismatch = mismatchIn(after, candidate);
      if (!firstMismatch) firstMismatch = mismatch;
      if (mismatch) continue;
      proved = true;
      keepIfBetter(after, change, rewrite);
      if (figuresOf(after).compiled <= expected && figuresOf(after).blocks >= before_.blocks) break;
    }
    if (!proved) decline(change, expected, "in a trial, " + firstMismatch.value_or("its edits overlapped"));
    if (proved && results_.fixes.size() == kept && !unpaid_) {
      unpaid_ = {
          change.array,
          fmt::format("{} is not rewritten, because the optimiser would no longer merge its accesses, and nothing "
                      "would be gained.",
                      change.array),
          change, expected};
    }
  }

  std::optional<std::string> mismatchIn(const Analysis& after, const Candidate& candidate) const {
    if (std::optional<std::string> mismatch = whyNotEquivalent(context_.analysis, after)) return mismatch;
    const Counts written = countsOf(after, targetsOf(after)[context_.index], ReadingKind::Written);
    if (written.wavefronts != candidate.written) return "the edit did not reach every access";
    return std::nullopt;
  }

  void keepIfBetter(const Analysis& after, LayoutChange change, const Rewrite& rewrite) {
    const FixFigures figures = figuresOf(after);
    if (figures.compiled >= before_.compiled) return;
    if (!rewrite.constant.empty()) change.title += ": " + rewrite.constant;
    results_.fixes.push_back({{std::move(change)}, after.script.text, figures});
  }

  void decline(const LayoutChange& change, std::int64_t expected, const std::string& why) {
    if (results_.declined && results_.declined->expected <= expected) return;
    results_.declined = {change.array, fmt::format("{} is not rewritten, because {}.", change.array, why), change,
                         expected};
  }

  const FixContext& context_;
  FixFigures before_;
  /// Whether elements that this launch leaves untouched at the end of a row may be taken for padding.
  bool untouchedIsPadding_;
  TrialResults results_;
  /// A layout that is better, but that no edit could make pay.
  std::optional<Advice> unpaid_;
};

}  // namespace

TrialResults runTrials(const FixContext& context) { return TrialRunner(context).run(); }

}  // namespace bankscope::fixing
