#include "explore/fix/overlap.h"

#include <algorithm>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "explore/fix/declarations.h"
#include "explore/fix/dependence.h"
#include "model/pausing.h"
#include "script/lex/literals.h"

namespace bankscope::fixing {
namespace {

bool mayShareBytes(const SharedArray& array, const Target& target) {
  return array.base < target.base + target.shape.bytes() && target.base < std::uint64_t{array.base} + array.bytes;
}

std::optional<int> tokenAt(const FixContext& context, const Location& location) {
  const std::optional<ByteRange> bytes = context.analysis.written.trace.sources.bytesInScript(location);
  return bytes ? std::optional(context.tokens.at(bytes->begin)) : std::nullopt;
}

/// Finds the other names for the target's bytes, with their ranks. An `extern __shared__` array that nothing accessed
/// is not in the trace, and could reach any part of the allocation.
std::map<int, std::size_t> otherNamesOf(const FixContext& context, const Target& target) {
  const Tokens& tokens = context.tokens;
  const std::vector<SharedArray>& arrays = context.analysis.written.trace.arrays;
  std::map<int, std::size_t> names;
  const std::optional<int> own = tokenAt(context, arrays[target.array].declaration);
  const bool isCarved = own && arrays[target.array].dynamic;
  for (const int keyword : isCarved ? tokens.find("extern") : std::vector<int>()) {
    int bracket = keyword;
    while (bracket < tokens.size() && !isAnyOf(tokens[bracket], {"[", ";", "{"})) bracket = tokens.after(bracket);
    const bool isShared = !tokens.find("__shared__", {keyword - 1, bracket}).empty();
    if (isShared && tokens[bracket].is("[") && scopeAround(tokens, bracket - 1).holds(*own)) names[bracket - 1] = 1;
  }
  for (const SharedArray& array : arrays) {
    const std::optional<int> name = tokenAt(context, array.declaration);
    if (!name) continue;
    names.erase(*name);
    if (name != own && mayShareBytes(array, target)) names[*name] = std::max<std::size_t>(array.extents.size(), 1);
  }
  return names;
}

/// If some of these sites load, and another launch may skip all that store, this returns one of the stores.
std::optional<SiteId> storeThatMayBeSkipped(const FixContext& context, const std::vector<SiteId>& sites) {
  std::optional<SiteId> store;
  bool loads = false;
  for (const SiteId id : sites) {
    const Site& site = context.analysis.written.trace.sites[id];
    loads |= groupOf(site.op) != OpGroup::Store;
    if (groupOf(site.op) != OpGroup::Store) continue;
    const std::optional<int> token = tokenAt(context, site.location);
    if (!token || !isConditionalOnLaunch(context, *token)) return std::nullopt;
    store = id;
  }
  return loads ? store : std::nullopt;
}

/// The product of the numbers and named constants among the factors of a term.
std::uint64_t constantFactorOf(const FixContext& context, Span term) {
  const Tokens& tokens = context.tokens;
  const std::vector<ConstantOutline>& constants = context.analysis.outline.constants;
  std::uint64_t product = 1;
  for (int token = term.begin; token < term.end; token = tokens.after(token)) {
    if (isAnyOf(tokens[token], {"/", "%"})) return 1;
    const auto constant = std::ranges::find(constants, tokens[token].text, &ConstantOutline::name);
    if (constant != constants.end() && !hasSeveralDefinitions(tokens, token)) product *= constant->value;
    if (const auto number = script::numberSpelled(tokens[token].text)) product *= number->integer;
  }
  return product;
}

}  // namespace

Overlap overlapOf(const Analysis& analysis, const Target& target) {
  const Trace& trace = analysis.written.trace;
  const auto overlaps = [&](const SharedArray& array) { return mayShareBytes(array, target); };
  if (target.member.empty() && std::ranges::count_if(trace.arrays, overlaps) < 2) return {};
  constexpr SiteId nobody = std::numeric_limits<SiteId>::max();
  std::vector<bool> isOwn(trace.sites.size());
  for (const SiteId site : target.sites) isOwn[site] = true;
  std::vector<SiteId> writers(target.shape.bytes(), nobody);
  std::set<SiteId> visitors;
  Overlap overlap;
  const auto touch = [&](SiteId site, OpGroup group, SiteId& writer) {
    if (group != OpGroup::Store && writer != nobody && isOwn[writer] != isOwn[site])
      overlap.sharingData.insert(isOwn[site] ? writer : site);
    if (group != OpGroup::Load) writer = site;
  };
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    mayPauseInTightLoop();
    const Request& request = trace.patternOf(id);
    const SiteId site = trace.requests[id].site;
    const OpGroup group = groupOf(request.op);
    for (int lane : LanesOf(servedLanes(request))) {
      const Address offset = request.address[lane] - target.base;
      if (offset >= writers.size()) continue;
      if (!isOwn[site]) visitors.insert(site);
      const std::size_t bytes = std::min<std::size_t>(request.bytes, writers.size() - offset);
      for (SiteId& writer : std::span(writers).subspan(offset, bytes)) touch(site, group, writer);
    }
  }
  overlap.visitors.assign(visitors.begin(), visitors.end());
  return overlap;
}

std::set<int> separateArraysOf(const FixContext& context, const Target& target, const Overlap& overlap) {
  const Trace& trace = context.analysis.written.trace;
  std::set<int> names;
  for (const SharedArray& array : trace.arrays) {
    if (const auto name = array.dynamic ? tokenAt(context, array.declaration) : std::nullopt) names.insert(*name);
  }
  const auto forget = [&](ArrayId array) {
    names.erase(tokenAt(context, trace.arrays[array].declaration).value_or(Tokens::none));
  };
  forget(target.array);
  for (const SiteId site : overlap.sharingData) forget(trace.sites[site].array.value_or(target.array));
  return names;
}

std::optional<std::string> whyOverlapMatters(const FixContext& context, const Target& target, const Overlap& overlap,
                                             const Uses& uses) {
  const Trace& trace = context.analysis.written.trace;
  const auto didNotRun = [&](int token) {
    return fmt::format("line {} may reach the same bytes by another way, and did not run",
                       context.tokens.lineOf(token));
  };
  UseSearch search = context.useSearch(separateArraysOf(context, target, {}));
  if (const std::optional<int> own = tokenAt(context, trace.arrays[target.array].declaration))
    search.separate.insert(*own);
  for (const auto& [name, rank] : otherNamesOf(context, target)) {
    if (uses.names.contains(name)) continue;
    if (const std::optional<int> token = usesOfName(search, name, rank).unexecuted) return didNotRun(*token);
  }

  std::map<ArrayId, std::vector<SiteId>> others;
  for (const SiteId site : overlap.visitors) {
    const ArrayId array = trace.sites[site].array.value_or(target.array);
    // A pointer that is made from the target's name gets the new layout too.
    if (array != target.array &&
        uses.names.contains(tokenAt(context, trace.arrays[array].declaration).value_or(Tokens::none)))
      continue;
    if (overlap.sharingData.contains(site))
      return fmt::format("{} reaches the same data by another way", mentionOf(trace, trace.sites[site]));
    others[array].push_back(site);
  }
  if (others.empty()) return std::nullopt;
  if (uses.unexecuted) {
    return fmt::format("its bytes are reused under another name, and line {} did not run",
                       context.tokens.lineOf(*uses.unexecuted));
  }
  std::optional<SiteId> store = storeThatMayBeSkipped(context, target.sites);
  for (const auto& [array, sites] : others) store = store ? store : storeThatMayBeSkipped(context, sites);
  if (!store) return std::nullopt;
  return fmt::format("its bytes are reused under another name, and another launch may skip {}",
                     mentionOf(trace, trace.sites[*store]));
}

bool endsWithWholeRun(const FixContext& context, std::uint32_t run) {
  const Tokens& tokens = context.tokens;
  const Target& target = context.target;
  for (const SharedArray& next : context.analysis.written.trace.arrays) {
    const std::optional<int> name = tokenAt(context, next.declaration);
    if (!name || !next.dynamic || next.base != target.base + target.shape.bytes()) continue;
    const Span value = valueOf(tokens, *name).value_or(Span{});
    for (int token = value.begin; token < value.end; ++token) {
      if (!isAnyOf(tokens[token], {"+", "["})) continue;
      Span term{token + 1, token + 1};
      while (term.end < value.end && !isAnyOf(tokens[term.end], {"+", "-", ")", "]"}))
        term.end = tokens.after(term.end);
      if (dependsOnLaunch(context, term) && constantFactorOf(context, term) % run != 0) return false;
      token = term.end - 1;
    }
  }
  return true;
}

}  // namespace bankscope::fixing
