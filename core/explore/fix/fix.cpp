#include "explore/fix/fix.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "edit/diff.h"
#include "explore/fix/global_proof.h"
#include "explore/fix/headers.h"
#include "explore/fix/reuse.h"
#include "explore/fix/trials.h"
#include "explore/fix/wording.h"
#include "model/pausing.h"

namespace bankscope {
namespace {

using namespace fixing;

constexpr std::size_t mostFixes = 5;

/// Counts the bytes that are removed and added.
std::size_t editSize(std::string_view before, std::string_view after) {
  std::size_t size = 0;
  for (const TextEdit& edit : editsByLine(before, after)) size += edit.end - edit.begin + edit.replacement.size();
  return size;
}

/// What the hardware pays.
auto costOf(const Fix& fix) { return std::tuple(fix.after.compiled, fix.after.sectors, fix.after.requests); }

/// Keeps the best fix of each kind, unless it gains less than half as much as the best of all.
std::vector<Fix> bestOfEachKind(std::vector<Fix> fixes, const FixFigures& before, std::string_view text) {
  rank(fixes, text);
  // Of two pads that save the same, prefer the one that wastes less memory.
  std::ranges::stable_sort(fixes, {}, [](const Fix& fix) { return std::pair(costOf(fix), fix.after.sharedBytes); });
  std::vector<Fix> kept;
  std::set<LayoutKind> kinds;
  for (Fix& fix : fixes) {
    const bool worthwhile =
        kept.empty() || 2 * (before.compiled - fix.after.compiled) >= before.compiled - kept.front().after.compiled;
    if (worthwhile && kinds.insert(fix.changes.front().kind).second) kept.push_back(std::move(fix));
  }
  rank(kept, text);
  return kept;
}

/// Returns the ranked fixes of one target. If there are none, or a better layout could not be written, it adds the
/// reason to `advice`.
std::vector<Fix> fixesFor(const Analysis& analysis, std::size_t index, const Analyzer& analyzer,
                          const std::stop_token& stop, std::vector<Advice>& advice) {
  const std::vector<Target> targets = targetsOf(analysis);
  const Target& target = targets[index];
  // A pointer that a loop carves anew in each round makes several arrays of one text.
  const auto sameText = [&](const Target& other) {
    const std::vector<SharedArray>& arrays = analysis.written.trace.arrays;
    return other.name == target.name && arrays[other.array].declaration == arrays[target.array].declaration &&
           hasConflicts(analysis, other);
  };
  if (!hasConflicts(analysis, target) || std::ranges::any_of(std::span(targets).first(index), sameText)) return {};
  if (std::optional<std::string> reason = whyUnprovable(analysis, target)) {
    advice.push_back({target.name, std::move(*reason)});
    return {};
  }
  const FixContext context(analysis, index, analyzer, stop);
  TrialResults trials = runTrials(context);
  if (std::optional<Fix> fix = fixOfEachUse(context, trials.fixes)) trials.fixes.push_back(std::move(*fix));
  std::vector<Fix> fixes = bestOfEachKind(std::move(trials.fixes), figuresOf(analysis), analysis.script.text);
  if (trials.declined && (fixes.empty() || trials.declined->expected < fixes.front().after.compiled)) {
    advice.push_back(std::move(*trials.declined));
  } else if (fixes.empty()) {
    advice.push_back({target.name, whyNothingHelps(analysis, target)});
  }
  return fixes;
}

/// Extends a fix with the best fix for each further target. Each is searched for in the text that the previous ones
/// left.
Fix extended(const Analysis& before, Fix fix, const std::vector<std::size_t>& targets, const Analyzer& analyzer,
             const std::stop_token& stop) {
  for (const std::size_t target : targets) {
    const Analysis analysis = analyzeFixed(before, fix, analyzer, stop);
    if (analysis.outcome() == Outcome::Broken) break;
    std::vector<Advice> alreadyGiven;
    std::vector<Fix> more = fixesFor(analysis, target, analyzer, stop, alreadyGiven);
    if (more.empty()) continue;
    more.front().changes.insert(more.front().changes.begin(), fix.changes.begin(), fix.changes.end());
    fix = std::move(more.front());
  }
  return fix;
}

}  // namespace

void rank(std::vector<Fix>& fixes, std::string_view script) {
  std::ranges::stable_sort(fixes, {}, [&](const Fix& fix) {
    return std::tuple(costOf(fix), -fix.after.blocks, editSize(script, fix.text), fix.after.sharedBytes);
  });
}

std::string_view nameOf(LayoutKind kind) {
  constexpr std::array<std::string_view, 5> names{"pad", "skew", "swizzle", "swap", "struct-pad"};
  return names[static_cast<std::size_t>(kind)];
}

FixFigures figuresOf(const Analysis& analysis) {
  const Report& report = analysis.compiled.report;
  FixFigures figures{.compiled = report.totals.all().wavefronts, .registers = analysis.launch().registers};
  if (analysis.hasWritten()) {
    figures.written = analysis.written.report.totals.all().wavefronts;
    figures.writtenConflicts = analysis.written.report.totals.all().conflicts;
  }
  figures.floor = freeWavefrontsOf(report);
  figures.requests = report.totals.all().requests;
  figures.sectors = report.totals.all().sectors;
  if (analysis.outline.form != Form::Expression) {
    figures.sharedBytes = analysis.launch().sharedBytes();
    figures.blocks = report.occupancy.blocks;
  }
  return figures;
}

Analysis analyzeFixed(const Analysis& before, const Fix& fix, const Analyzer& analyzer, const std::stop_token& stop) {
  return lookingIn(fix.headerFolders, analyzer.withBlockOf(before))({before.script.name, fix.text}, stop);
}

namespace {

FixSearch searchInScript(const Analysis& analysis, const Analyzer& analyzer, const std::stop_token& stop) {
  if (analysis.outcome() == Outcome::Broken) return {.note = "No fix can be proved until the script runs to its end."};
  if (analysis.compiled.report.totals.all().conflicts == 0)
    return {.before = figuresOf(analysis), .note = whyNothingNeedsFixing(analysis)};
  FixSearch search{.before = figuresOf(analysis)};
  const Launch& launch = analysis.launch();
  if (search.before.sharedBytes > launch.arch.capacity.multiprocessorBytes) {
    search.note = "No fix can be proved while the block needs more shared memory than the GPU has.";
    return search;
  }

  const std::vector<Target> targets = targetsOf(analysis);
  std::multimap<std::int64_t, std::size_t> fixable;
  for (const std::size_t index : targetsToSearch(analysis, search.advice)) {
    if (shouldStop(stop)) break;
    std::vector<Fix> fixes = fixesFor(analysis, index, analyzer, stop, search.advice);
    if (!fixes.empty()) fixable.emplace(fixes.front().after.compiled, index);
    for (Fix& fix : fixes) {
      // A change to a constant that several arrays share is found once for each array, but listed only once.
      if (std::ranges::count(search.fixes, fix.text, &Fix::text) == 0) search.fixes.push_back(std::move(fix));
    }
  }
  rank(search.fixes, analysis.script.text);

  std::vector<std::size_t> others;
  for (const auto& [cost, index] : fixable) {
    if (targets[index].name != search.fixes.front().changes.front().array) others.push_back(index);
  }
  if (!others.empty()) {
    Fix all = extended(analysis, search.fixes.front(), others, analyzer, stop);
    if (all.changes.size() > 1) search.fixes.insert(search.fixes.begin(), std::move(all));
  }
  if (search.fixes.size() > mostFixes) search.fixes.resize(mostFixes);
  dropThoseThatChangeGlobalMemory(search, analysis, analyzer, stop);
  search.note = search.fixes.empty() ? "No fix was found." : scopeOfProof(analysis, search.fixes);
  return search;
}

}  // namespace

FixSearch findFixes(const Analysis& analysis, const Analyzer& analyzer, const std::stop_token& stop) {
  if (const std::optional<PastedScript> pasted = PastedScript::of(analysis, analyzer, stop))
    return pasted->inOwnFiles(searchInScript(pasted->analysis(), pasted->analyzer(), stop));
  FixSearch search = searchInScript(analysis, analyzer, stop);
  for (Fix& fix : search.fixes) fix.files = {{analysis.script, fix.text}};
  return search;
}

}  // namespace bankscope
