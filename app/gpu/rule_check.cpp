#include "gpu/rule_check.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "gpu/rule_patterns.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

std::optional<Deviation> deviationOf(const Request& request, const Timing& timing, Rule::About about) {
  // The model has one set of rules for every GPU that a probe can be built for.
  const Cost cost = costOf(request, defaultArch());
  if (about == Rule::About::Latency) {
    if (latencyAgrees(cost.extraLatency(), *timing.latency)) return std::nullopt;
    return Deviation{request, static_cast<double>(cost.extraLatency()), *timing.latency};
  }
  if (compare(request, cost, timing).agreement() != Agreement::Differs) return std::nullopt;
  return Deviation{request, static_cast<double>(cost.cycles), timing.cycles};
}

RuleResult judge(const Rule& rule, std::span<const TimingResult> timings) {
  RuleResult result{.name = rule.name, .statement = rule.statement};
  for (std::size_t i = 0; i < timings.size(); ++i) {
    if (!timings[i] || (rule.about == Rule::About::Latency && !timings[i]->latency)) continue;
    ++result.timed;
    RuleVerdict verdict = RuleVerdict::Followed;
    if (timings[i]->busy) {
      verdict = RuleVerdict::Busy;
    } else if (const std::optional<Deviation> deviation = deviationOf(rule.requests[i], *timings[i], rule.about)) {
      verdict = RuleVerdict::Broken;
      result.deviations.push_back(*deviation);
    }
    result.verdict = std::max(result.verdict, verdict);
  }
  return result;
}

}  // namespace

std::string_view nameOf(RuleVerdict verdict) {
  constexpr std::array<std::string_view, 4> names{"unavailable", "followed", "busy", "broken"};
  return names[static_cast<std::size_t>(verdict)];
}

RuleVerdict GpuCheck::verdict() const { return std::ranges::max(rules, {}, &RuleResult::verdict).verdict; }

GpuResult<GpuCheck> checkGpu(const GpuRun& run) {
  const std::vector<Rule> rules = modelRules();
  std::vector<Request> requests;
  for (const Rule& rule : rules) requests.insert(requests.end(), rule.requests.begin(), rule.requests.end());

  return measureRequests(run, requests).map([&](const protocol::Timings& all) {
    GpuCheck check{.device = all.device};
    std::span<const TimingResult> rest = all.timings;
    for (const Rule& rule : rules) {
      check.rules.push_back(judge(rule, rest.first(rule.requests.size())));
      rest = rest.subspan(rule.requests.size());
    }
    return check;
  });
}

std::string verdictOf(const GpuCheck& check) {
  const auto count = [&](RuleVerdict verdict) {
    return std::ranges::count(check.rules, verdict, &RuleResult::verdict);
  };
  const std::int64_t tested = std::ssize(check.rules) - count(RuleVerdict::Unavailable);
  switch (check.verdict()) {
    case RuleVerdict::Followed:
      return fmt::format("This GPU follows all {} that apply to it.", counted(tested, "rule"));
    case RuleVerdict::Broken:
      return fmt::format("This GPU breaks {} of {}.", count(RuleVerdict::Broken), counted(tested, "rule"));
    case RuleVerdict::Busy:
      return "The GPU was busy with other work, so the check decides nothing.";
    case RuleVerdict::Unavailable:
      break;
  }
  return "This GPU could issue none of the patterns.";
}

}  // namespace bankscope
