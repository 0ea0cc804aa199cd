#include "gpu/rule_check.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "analysis/summary.h"
#include "gpu/rule_patterns.h"

namespace bankscope {
namespace {

RuleResult judge(const Rule& rule, std::span<const Reading> readings) {
  RuleResult result{.name = rule.name, .statement = rule.statement};
  for (std::size_t i = 0; i < readings.size(); ++i) {
    if (!readings[i] || (rule.latency && !readings[i]->latency)) continue;
    const Request& request = rule.requests[i];
    const Timing& timing = *readings[i];
    // The model has one set of rules for every GPU that a probe can be built for.
    const Cost cost = costOf(request, defaultArch());
    const bool departs = rule.latency ? !latencyAgrees(cost.extraLatency(), *timing.latency)
                                      : compare(request, cost, timing).agreement() == Agreement::Differs;
    ++result.timed;
    result.verdict = std::max(result.verdict, timing.busy ? RuleVerdict::Busy : RuleVerdict::Followed);
    if (timing.busy || !departs) continue;
    result.verdict = RuleVerdict::Broken;
    result.departures.push_back(rule.latency ? Departure{request, 1.0 * cost.extraLatency(), *timing.latency}
                                             : Departure{request, 1.0 * cost.cycles, timing.cycles});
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

  return measureRequests(run, requests).map([&](const protocol::Readings& all) {
    GpuCheck check{.device = all.device};
    std::span<const Reading> rest = all.readings;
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

nlohmann::ordered_json departuresJson(const RuleResult& rule) {
  auto list = nlohmann::ordered_json::array();
  for (const auto& [request, predicted, measured] : rule.departures) {
    list.push_back({{"id", rule.name}, {"predicted", predicted}, {"measured", protocol::rounded(measured)}});
    list.back().update(protocol::jsonOf(request));
  }
  return list;
}

std::string reportOf(const GpuCheck& check) {
  const Device& device = check.device;
  std::string report =
      fmt::format("Bankscope {} check-gpu\n{}, {}, driver for CUDA {}\n\n{:<18}{:<13}{:>8}\n", BANKSCOPE_VERSION,
                  device.name, smName(device.capability), device.driver, "rule", "verdict", "patterns");
  std::string departures;
  for (const RuleResult& rule : check.rules) {
    const std::string share = fmt::format("{}/{}", rule.timed - std::ssize(rule.departures), rule.timed);
    report += fmt::format("{:<18}{:<13}{:>8}  {}\n", rule.name, nameOf(rule.verdict), share, rule.statement);
    for (const auto& departure : departuresJson(rule)) departures += departure.dump() + '\n';
  }
  report += fmt::format("\n{}\n", verdictOf(check));
  return departures.empty() ? report : fmt::format("{}\nPatterns that differ, in cycles:\n{}", report, departures);
}

}  // namespace bankscope
