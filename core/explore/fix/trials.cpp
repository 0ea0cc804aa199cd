#include "explore/fix/trials.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "explore/fix/overlap.h"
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
  /// The layouts that it gives to other arrays, which lost their pad too.
  std::vector<LayoutChange> others;
};

bool overlap(const Edits& edits) {
  return std::ranges::adjacent_find(edits, [](const TextEdit& a, const TextEdit& b) { return a.end > b.begin; }) !=
         edits.end();
}

/// Another array that lies in the target's bytes relies on its size.
bool isReused(const FixContext& context) {
  return context.target.member.empty() && !overlapOf(context.analysis, context.target).visitors.empty();
}

/// The block's wavefronts as compiled under a candidate. An array that changes with the target is taken to lose the
/// same share of its conflicts.
std::int64_t expectedUnder(const FixContext& context, const Target& target, const Candidate& candidate) {
  const Analysis& analysis = context.analysis;
  const Counts now = countsOf(analysis, target, ReadingKind::Compiled);
  const std::int64_t gain = now.wavefronts - candidate.compiled;
  std::int64_t expected = figuresOf(analysis).compiled - gain;
  for (const Target& other : targetsOf(analysis)) {
    if (std::ranges::count(context.uses.siblings, other.name) > 0)
      expected -=
          gain * countsOf(analysis, other, ReadingKind::Compiled).conflicts / std::max<std::int64_t>(now.conflicts, 1);
  }
  return expected;
}

class TrialRunner {
 public:
  explicit TrialRunner(const FixContext& context)
      : context_(context),
        before_(figuresOf(context.analysis)),
        untouchedIsPadding_(!mayReachFurther(context, context.target, context.uses) && !isReused(context)) {}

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
    std::optional<Analysis> bare = tryRemoval(removal, std::move(change));
    if (!bare) return;
    std::vector<LayoutChange> others = mendOthers(*bare);
    const FixContext context(*bare, context_.index, context_.analyzer, context_.stop);
    const std::string difference = removal.constant.empty() ? "without the pad" : removal.constant;
    tryLayouts({context, ", " + difference, context.target.shape.extents.back(), std::move(others)});
  }

  /// Arrays often share their pad. This gives a layout to each other array that costs more without it.
  std::vector<LayoutChange> mendOthers(Analysis& bare) const {
    constexpr int mostOthers = 3;
    const std::vector<Target> before = targetsOf(context_.analysis);
    const std::vector<Target> after = targetsOf(bare);
    std::vector<LayoutChange> changes;
    int tried = 0;
    for (std::size_t index = 0; index < before.size() && tried < mostOthers; ++index) {
      if (index == context_.index || std::ranges::count(context_.uses.siblings, before[index].name) > 0 ||
          countsOf(bare, after[index], ReadingKind::Compiled).wavefronts <=
              countsOf(context_.analysis, before[index], ReadingKind::Compiled).wavefronts ||
          whyUnprovable(bare, targetsOf(bare)[index]))
        continue;
      ++tried;
      const FixContext context(bare, index, context_.analyzer, context_.stop);
      TrialRunner runner(context);
      runner.tryLayouts({context, "", context.target.shape.extents.back()});
      if (runner.results_.fixes.empty()) continue;
      const Fix best = cheapestOf(runner.results_.fixes);
      changes.push_back(best.changes.front());
      bare = analyzeFixed(context_.analysis, best, context_.analyzer, context_.stop);
    }
    return changes;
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
    const std::int64_t expected = expectedUnder(baseline.context, target, candidate);
    if (expected >= before_.compiled) return;
    LayoutChange change = changeFor(analysis.written.trace, target, candidate.layout);
    for (const std::string& sibling : baseline.context.uses.siblings) change.title += ", " + sibling + " likewise";
    if (change.kind != LayoutKind::Pad) change.title += baseline.difference;
    if (const auto* swizzle = std::get_if<Swizzle>(&candidate.layout); swizzle != nullptr && target.shape.last() == 0) {
      const std::uint32_t run = 1U << std::bit_width(swizzle->targets());
      if (!endsWithWholeRun(baseline.context, run))
        change.title += fmt::format(", if its length is a multiple of {}", run);
    }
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
      keepIfBetter(after, change, rewrite, baseline.others);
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

  void keepIfBetter(const Analysis& after, LayoutChange change, const Rewrite& rewrite,
                    std::vector<LayoutChange> others = {}) {
    const FixFigures figures = figuresOf(after);
    if (figures.compiled >= before_.compiled) return;
    if (!rewrite.constant.empty()) change.title += ": " + rewrite.constant;
    others.insert(others.begin(), std::move(change));
    results_.fixes.push_back({std::move(others), after.script.text, figures});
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

Fix cheapestOf(const std::vector<Fix>& fixes) {
  return std::ranges::min(fixes, {}, [](const Fix& fix) {
    return std::tuple(fix.after.compiled, fix.after.sectors, fix.after.requests, -fix.after.blocks, fix.text.size());
  });
}

TrialResults runTrials(const FixContext& context) { return TrialRunner(context).run(); }

}  // namespace bankscope::fixing
