#include "explore/fix/fix.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include <fmt/format.h>

#include "analysis/summary.h"
#include "edit/diff.h"
#include "explore/fix/attempts.h"

namespace bankscope {
namespace {

using namespace fixing;

constexpr std::size_t mostFixes = 5;

/// Bytes removed and added.
std::size_t editSize(std::string_view before, std::string_view after) {
  std::size_t size = 0;
  for (const TextEdit& edit : editsByLine(before, after)) size += edit.end - edit.begin + edit.replacement.size();
  return size;
}

void rank(std::vector<Fix>& fixes, std::string_view text) {
  std::ranges::stable_sort(fixes, {}, [&](const Fix& fix) {
    return std::tuple(fix.after.compiled, -fix.after.blocks, editSize(text, fix.text), fix.after.sharedBytes);
  });
}

/// The best of each kind, unless it gains less than half of what the best of all does.
std::vector<Fix> reallyDifferent(std::vector<Fix> fixes, const FixFigures& before, std::string_view text) {
  // Of two pads that do the same, the one that wastes less.
  rank(fixes, text);
  std::ranges::stable_sort(fixes, {},
                           [](const Fix& fix) { return std::pair(fix.after.compiled, fix.after.sharedBytes); });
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

bool hasConflicts(const Analysis& analysis, const Target& target) {
  return countsOf(analysis.report, target, &SiteReport::compiled).conflicts > 0;
}

bool lanesTakeTurnsAtOneWord(const Request& request, const Arch& arch) {
  if (phaseRulesFor(request, arch).sharing != Sharing::None) return false;
  std::set<Address> addresses;
  for (int lane : LanesOf(request.active)) addresses.insert(request.address[lane]);
  return std::ssize(addresses) < laneCount(request.active);
}

std::string whyNothingHelps(const Analysis& analysis, const Target& target) {
  const Trace& trace = analysis.trace;
  for (const SiteId site : target.sites) {
    const std::optional<RequestId> worst = analysis.report.sites[site].worst;
    if (worst && lanesTakeTurnsAtOneWord(trace.patternOf(*worst), trace.launch.arch)) {
      return fmt::format(
          "No layout of {} helps: the lanes of {} take turns at one address, wherever that lies. "
          "Combine them within the warp first, or give them more counters.",
          target.name, mentionOf(trace, trace.sites[site]));
    }
  }
  return fmt::format(
      "No padding, swizzle or order of dimensions that {} has room for removes a tenth of its conflicts: each "
      "leaves them, moves them to another access, or breaks up a wide one.",
      target.name);
}

std::string whyNoConflictIsFixed(const Analysis& analysis) {
  const Report& report = analysis.report;
  if (analysis.trace.sites.empty()) return "Nothing to fix: the script has no shared access.";
  if (!report.complete) return "No conflict was found, but not all of the script was analysed.";
  if (const std::int64_t conflicts = report.written.all().conflicts; conflicts > 0) {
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
  note += analysis.report.complete ? "." : ", and under the assumptions that it ran on.";
  const auto& arrays = analysis.trace.arrays;
  const bool resizesDynamic = std::ranges::any_of(fixes, [&](const Fix& fix) {
    const auto array = std::ranges::find(arrays, fix.changes.front().array, &SharedArray::name);
    return array != arrays.end() && array->dynamic && fix.after.sharedBytes > figuresOf(analysis).sharedBytes;
  });
  return resizesDynamic ? note + " Where dynamic memory grows, the launch must ask for as much more." : note;
}

/// The ranked fixes of one target. Where they fall short, it adds the reason to `advice`.
std::vector<Fix> fixesFor(const Source& source, std::size_t index, const ScriptOptions& options,
                          const std::stop_token& stop, std::vector<Advice>& advice) {
  const Analysis& analysis = source.analysis;
  const Target& target = source.targets[index];
  // A pointer that a loop carves anew in each round makes several arrays of one text.
  const auto sameText = [&](const Target& other) {
    const std::vector<SharedArray>& arrays = analysis.trace.arrays;
    return other.name == target.name && arrays[other.array].declaration == arrays[target.array].declaration &&
           hasConflicts(analysis, other);
  };
  if (!hasConflicts(analysis, target) || std::ranges::any_of(std::span(source.targets).first(index), sameText))
    return {};
  if (std::optional<std::string> reason = whyUnprovable(analysis, target)) {
    advice.push_back({target.name, std::move(*reason)});
    return {};
  }
  Attempts attempts = attemptsOn(source, index, options, stop);
  std::vector<Fix> fixes = reallyDifferent(std::move(attempts.fixes), figuresOf(analysis), source.tokens.text());
  if (attempts.declined && (fixes.empty() || attempts.declined->expected < fixes.front().after.compiled)) {
    advice.push_back(std::move(*attempts.declined));
  } else if (fixes.empty()) {
    advice.push_back({target.name, whyNothingHelps(analysis, target)});
  }
  return fixes;
}

/// Adds to a fix the best one for each further target, as the text then stands.
Fix extended(Fix fix, const std::vector<std::size_t>& targets, const std::string& name, const ScriptOptions& options,
             const std::stop_token& stop) {
  for (const std::size_t target : targets) {
    const Analysis analysis = analyze({name, fix.text}, options, stop);
    if (analysis.outcome() == Outcome::Broken) break;
    std::vector<Advice> alreadyGiven;
    std::vector<Fix> more = fixesFor(Source(analysis), target, options, stop, alreadyGiven);
    if (more.empty()) continue;
    more.front().changes.insert(more.front().changes.begin(), fix.changes.begin(), fix.changes.end());
    fix = std::move(more.front());
  }
  return fix;
}

}  // namespace

std::string_view nameOf(LayoutKind kind) {
  constexpr std::array<std::string_view, 5> names{"pad", "skew", "swizzle", "swap", "struct-pad"};
  return names[static_cast<std::size_t>(kind)];
}

FixFigures figuresOf(const Analysis& analysis) {
  const Report& report = analysis.report;
  FixFigures figures{.compiled = report.compiled.all().wavefronts, .written = report.written.all().wavefronts};
  for (const SiteReport& site : report.sites) {
    for (const PatternUse& use : site.compiled.uses)
      figures.floor += use.times * report.costs[use.pattern].freeWavefronts;
  }
  if (analysis.outline.form != Form::Expression) {
    figures.sharedBytes = analysis.trace.launch.sharedBytes();
    figures.blocks = report.occupancy.blocks;
  }
  return figures;
}

FixSearch findFixes(const Analysis& analysis, const ScriptOptions& options, const std::stop_token& stop) {
  if (analysis.outcome() == Outcome::Broken) return {.note = "No fix can be proved until the script runs to its end."};
  FixSearch search{.before = figuresOf(analysis)};
  if (analysis.report.compiled.all().conflicts == 0) {
    search.note = whyNoConflictIsFixed(analysis);
    return search;
  }
  const Launch& launch = analysis.trace.launch;
  if (search.before.sharedBytes > launch.arch.capacity.multiprocessorBytes) {
    search.note = "No fix can be proved while the block needs more shared memory than the GPU has.";
    return search;
  }

  const SourceFile& script = analysis.trace.files.front();
  const Source source(analysis);
  std::multimap<std::int64_t, std::size_t> fixable;
  for (std::size_t index = 0; index < source.targets.size() && !stop.stop_requested(); ++index) {
    std::vector<Fix> fixes = fixesFor(source, index, options, stop, search.advice);
    if (!fixes.empty()) fixable.emplace(fixes.front().after.compiled, index);
    for (Fix& fix : fixes) {
      // A constant that several arrays share is found for each.
      if (std::ranges::count(search.fixes, fix.text, &Fix::text) == 0) search.fixes.push_back(std::move(fix));
    }
  }
  rank(search.fixes, script.text);

  std::vector<std::size_t> others;
  for (const auto& [cost, index] : fixable) {
    if (source.targets[index].name != search.fixes.front().changes.front().array) others.push_back(index);
  }
  if (!others.empty()) {
    Fix all = extended(search.fixes.front(), others, script.name, options, stop);
    if (all.changes.size() > 1) search.fixes.insert(search.fixes.begin(), std::move(all));
  }
  if (search.fixes.size() > mostFixes) search.fixes.resize(mostFixes);
  search.note = search.fixes.empty() ? "No fix was found." : scopeOfProof(analysis, search.fixes);
  return search;
}

}  // namespace bankscope
