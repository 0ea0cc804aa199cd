#include "explore/fix/attempts.h"

#include <algorithm>

#include <fmt/format.h>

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

class Attempter {
 public:
  Attempter(const Source& source, std::size_t target, const ScriptOptions& options, std::stop_token stop)
      : source_(source),
        target_(target),
        options_(options),
        stop_(std::move(stop)),
        before_(figuresOf(source.analysis)) {}

  Attempts attempts() && {
    const Target& target = source_.targets[target_];
    const Base script{source_, "", target.shape.extents.back()};
    tryLayouts(script);
    if (const std::optional<Pad> pad = padToTakeOut(source_.analysis, target)) {
      const Rewrites rewrites = rewriteDeclaration(source_, target_, *pad);
      if (rewrites) tryWithout(rewrites->front(), changeFor(source_.analysis.trace, target, *pad));
    }
    for (const PitchConstant& pitch :
         pitchConstantsOf(source_, target_, [&](const Edits& edits) { return run(source_, edits); })) {
      tryPitch(script, pitch);
    }
    if (const std::optional<Rewrite> rewrite = emptyIndexMacro(source_, target_)) {
      tryWithout(*rewrite, {.array = target.name, .title = "Index " + target.name + " plainly"}, true);
    }
    return std::move(attempts_);
  }

 private:
  Analysis run(const Source& source, const Edits& edits) const {
    const SourceFile& script = source.analysis.trace.files.front();
    return analyze({script.name, applyEdits(script.text, tidied(script.text, edits))}, options_, stop_);
  }

  void tryLayouts(const Base& base) {
    const Source& source = base.source;
    const Target& target = source.targets[target_];
    if (countsOf(source.analysis.report, target, &SiteReport::compiled).conflicts == 0) return;
    for (const Promise& promise : searchLayouts(source.analysis, target, likelyPitchesOf(source, target_), stop_)) {
      const LayoutKind kind = kindOf(promise.layout);
      const bool indices = kind == LayoutKind::Skew || kind == LayoutKind::Swizzle;
      tryRewrites(base, target, promise,
                  indices ? rewriteIndices(source, target_, promise.layout, base.used)
                          : rewriteDeclaration(source, target_, promise.layout));
    }
  }

  void tryPitch(const Base& script, const PitchConstant& pitch) {
    for (const Promise& promise : searchPads(source_.analysis, pitch.rows, stop_)) {
      const std::optional<Rewrite> rewrite = rewritePitch(source_, target_, pitch, std::get<Pad>(promise.layout));
      if (rewrite) tryRewrites(script, pitch.rows, promise, std::vector{*rewrite});
    }
    if (const std::optional<Pad> pad = padToTakeOut(source_.analysis, pitch.rows)) {
      const std::optional<Rewrite> rewrite = rewritePitch(source_, target_, pitch, *pad);
      if (rewrite) tryWithout(*rewrite, changeFor(source_.analysis.trace, pitch.rows, *pad));
    }
  }

  /// Searches again on what a run of the edited text shows, since accesses may merge that did not.
  /// `leavesRoom` says that the array keeps the length that it had for its pad.
  void tryWithout(const Rewrite& removal, LayoutChange change, bool leavesRoom = false) {
    const Analysis bare = run(source_, removal.edits);
    if (whyNotEquivalent(source_.analysis, bare)) return;
    keepIfBetter(bare, std::move(change), removal);
    const Source source(bare);
    const Target& target = source.targets[target_];
    if (whyUnprovable(bare, target)) return;
    if (leavesRoom) {
      tryLayouts({source, "", Workload(bare, target, &SiteReport::written).highestIndex(0) + 1});
    } else {
      tryLayouts({source, ", " + (removal.constant.empty() ? "without the pad" : removal.constant),
                  target.shape.extents.back()});
    }
  }

  void tryRewrites(const Base& base, const Target& target, const Promise& promise, const Rewrites& rewrites) {
    const Analysis& analysis = base.source.analysis;
    const std::int64_t expected = figuresOf(analysis).compiled + promise.compiled -
                                  countsOf(analysis.report, target, &SiteReport::compiled).wavefronts;
    if (expected >= before_.compiled) return;
    LayoutChange change = changeFor(analysis.trace, target, promise.layout);
    for (const std::string& sibling : base.source.uses[target_].siblings) change.title += ", " + sibling + " likewise";
    if (change.kind != LayoutKind::Pad) change.title += base.difference;
    if (!rewrites) {
      decline(change, expected, rewrites.error());
      return;
    }
    std::optional<std::string> firstFlaw;
    bool proved = false;
    for (const Rewrite& rewrite : *rewrites) {
      if (overlap(tidied(base.source.tokens.text(), rewrite.edits))) continue;
      const Analysis after = run(base.source, rewrite.edits);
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
    const Counts written = countsOf(after.report, targetsOf(after)[target_], &SiteReport::written);
    if (written.wavefronts != promise.written) return "the edit did not reach every access";
    return std::nullopt;
  }

  void keepIfBetter(const Analysis& after, LayoutChange change, const Rewrite& rewrite) {
    const FixFigures figures = figuresOf(after);
    if (figures.compiled >= before_.compiled) return;
    if (!rewrite.constant.empty()) change.title += ": " + rewrite.constant;
    attempts_.fixes.push_back({{std::move(change)}, after.trace.files.front().text, figures});
  }

  void decline(const LayoutChange& change, std::int64_t expected, const std::string& why) {
    if (attempts_.declined && attempts_.declined->expected <= expected) return;
    attempts_.declined = {change.array, fmt::format("{} is not rewritten, because {}.", change.array, why), change,
                          expected};
  }

  const Source& source_;
  std::size_t target_;
  const ScriptOptions& options_;
  std::stop_token stop_;
  FixFigures before_;
  Attempts attempts_;
};

}  // namespace

Attempts attemptsOn(const Source& source, std::size_t target, const ScriptOptions& options,
                    const std::stop_token& stop) {
  return Attempter(source, target, options, stop).attempts();
}

}  // namespace bankscope::fixing
