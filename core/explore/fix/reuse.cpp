#include "explore/fix/reuse.h"

#include <algorithm>
#include <limits>
#include <set>

#include "explore/fix/declarations.h"
#include "explore/fix/dependence.h"
#include "explore/fix/trials.h"
#include "explore/fix/types.h"
#include "model/pausing.h"

namespace bankscope::fixing {
namespace {

constexpr std::size_t mostPointers = 4;

/// An array that a cast pointer makes of the target's bytes.
struct Reuse {
  /// Its base counts from the target's.
  SharedArray array;
  /// Which of the declarations of that name it is. Unlike a place in the text, that survives an edit.
  std::size_t ordinal = 0;
  std::vector<SiteId> sites;
};

/// Finds the target's sites that rest on the mention at this token, by running the script without it. The unknown name
/// that replaces it is as long, so the other sites stay where they are.
std::vector<SiteId> sitesBehind(const FixContext& context, int name) {
  const script::Token& token = context.tokens[name];
  const Analysis trial = context.analyzeWith({replacing(token.range, "_" + std::string(token.text.size() - 1, ' '))});
  std::set<std::pair<std::optional<ByteRange>, Op>> left;
  for (RequestId id = 0; id < trial.written.trace.requests.size(); ++id) {
    mayPauseInTightLoop();
    const Site& site = trial.written.trace.siteOf(id);
    left.emplace(site.location.bytes, site.op);
  }
  std::vector<SiteId> sites = context.target.sites;
  std::erase_if(sites, [&](SiteId id) {
    const Site& site = context.analysis.written.trace.sites[id];
    return left.contains({site.location.bytes, site.op});
  });
  return sites;
}

std::optional<Reuse> reuseThrough(const FixContext& context, const Uses::CastPointer& cast) {
  const Tokens& tokens = context.tokens;
  const std::optional<std::uint32_t> unit = bytesOfType(tokens, cast.pointer.castType);
  if (!unit || tokens.inDirective(cast.source)) return std::nullopt;
  Reuse reuse{.sites = sitesBehind(context, cast.source)};
  if (reuse.sites.empty()) return std::nullopt;
  const auto& [trace, report] = context.analysis.written;
  Address begin = std::numeric_limits<Address>::max();
  Address end = 0;
  for (const SiteId site : reuse.sites) {
    for (const PatternUse& use : report.sites[site].uses) {
      const Request& request = trace.patterns[use.pattern];
      for (int lane : LanesOf(servedLanes(request))) {
        begin = std::min(begin, request.address[lane]);
        end = std::max<Address>(end, request.address[lane] + request.bytes);
      }
    }
  }
  // The array is taken to start at its lowest access. If it does not, no layout will cost what was promised.
  if (begin >= end || end - begin < *unit) return std::nullopt;
  const std::string_view name = tokens[cast.declaration].text;
  const std::span<const int> declarations = tokens.placesOf(name, declaresName);
  reuse.ordinal = std::ranges::find(declarations, cast.declaration) - declarations.begin();
  reuse.array = {.name = std::string(name),
                 .base = begin - context.target.base,
                 .bytes = end - begin,
                 .elementType = std::string(tokens.textOf(cast.pointer.castType)),
                 .elementBytes = *unit,
                 .extents = {(end - begin) / *unit},
                 .dynamic = true};
  return reuse;
}

/// Moves the sites of each reuse to an array of its own. The edited script has the same sites, or else no proof holds.
Analysis withReuses(Analysis analysis, const FixContext& original, const std::vector<Reuse>& reuses) {
  Trace& trace = analysis.written.trace;
  const Trace& was = original.analysis.written.trace;
  if (trace.sites.size() != was.sites.size() || trace.arrays.size() != was.arrays.size()) return analysis;
  const Tokens tokens(analysis.script.text);
  for (const Reuse& reuse : reuses) {
    const std::span<const int> declarations = tokens.placesOf(reuse.array.name, declaresName);
    if (reuse.ordinal >= declarations.size()) break;
    const SourceRange name = tokens[declarations[reuse.ordinal]].range;
    SharedArray array = reuse.array;
    array.base += trace.arrays[original.target.array].base;
    array.declaration = {.file = trace.sources.script, .bytes = ByteRange{name.begin, name.end}};
    for (const SiteId site : reuse.sites) trace.sites[site].array = static_cast<ArrayId>(trace.arrays.size());
    trace.arrays.push_back(std::move(array));
  }
  return analysis;
}

}  // namespace

std::optional<Fix> fixOfEachUse(const FixContext& context, const std::vector<Fix>& rivals) {
  const Target& target = context.target;
  const Uses& uses = context.uses;
  if (!target.growable || !target.member.empty() || uses.castPointers.size() > mostPointers) return std::nullopt;
  // A swizzle of the reused bytes may not stay inside an array of another size.
  if (uses.declarators.empty() || haveSeveralValues(context, uses.declarators.front())) return std::nullopt;
  std::int64_t bound = figuresOf(context.analysis).compiled;
  const std::int64_t least = bound - countsOf(context.analysis, target, ReadingKind::Compiled).conflicts;
  for (const Fix& rival : rivals) bound = std::min(bound, rival.after.compiled);
  if (bound <= least) return std::nullopt;
  std::vector<Reuse> reuses;
  for (const Uses::CastPointer& cast : uses.castPointers) {
    if (std::optional<Reuse> reuse = reuseThrough(context, cast)) reuses.push_back(std::move(*reuse));
  }
  if (reuses.empty()) return std::nullopt;

  const auto run = [&](SourceFile script, const ScriptOptions& options, const std::stop_token& stop) {
    return withReuses(context.analyzer.run(std::move(script), options, stop), context, reuses);
  };
  const Analyzer analyzer{run, context.analyzer.options};
  Analysis analysis = withReuses(context.analysis, context, reuses);
  std::vector<std::size_t> indices{context.index};
  const std::size_t targets = targetsOf(analysis).size();
  for (std::size_t index = targetsOf(context.analysis).size(); index < targets; ++index) indices.push_back(index);

  std::optional<Fix> all;
  for (const std::size_t index : indices) {
    const std::vector<Target> parts = targetsOf(analysis);
    if (parts.size() != targets || !hasConflicts(analysis, parts[index]) || whyUnprovable(analysis, parts[index]))
      continue;
    std::vector<Fix> fixes = runTrials(FixContext(analysis, index, analyzer, context.stop)).fixes;
    if (fixes.empty()) continue;
    Fix best = cheapestOf(fixes);
    if (all) best.changes.insert(best.changes.begin(), all->changes.begin(), all->changes.end());
    all = std::move(best);
    analysis = analyzeFixed(context.analysis, *all, analyzer, context.stop);
  }
  return all && all->after.compiled < bound ? all : std::nullopt;
}

}  // namespace bankscope::fixing
