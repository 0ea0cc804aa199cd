#include "io/check_report.h"

#include <ostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "io/json.h"
#include "io/terminal_text.h"
#include "json_forms.h"
#include "version.h"

namespace bankscope::io {
namespace {

constexpr int checkFormat = 1;

/// Lists the rule's deviations as patterns, each with its `predicted` and `measured` cycles.
Json deviationsJson(const RuleResult& rule) {
  Json list = Json::array();
  for (const auto& [request, predicted, measured] : rule.deviations) {
    list.push_back({{"id", rule.name}, {"predicted", predicted}, {"measured", protocol::rounded(measured)}});
    list.back().update(protocol::jsonOf(request));
  }
  return list;
}

}  // namespace

void printCheckReport(std::ostream& stream, const GpuCheck& check) {
  const Device& device = check.device;
  stream << fmt::format("Bankscope {} check-gpu\n{}, {}, driver for CUDA {}\n\n", releaseVersion(), device.name,
                        smName(device.capability), device.driver);
  constexpr auto left = Table::Align::Left;
  Table table{.columns = {{"rule", left}, {"verdict", left}, {"patterns"}, {"statement", left}}};
  for (const RuleResult& rule : check.rules) {
    table.rows.push_back({std::string(rule.name), std::string(nameOf(rule.verdict)),
                          fmt::format("{}/{}", rule.timed - std::ssize(rule.deviations), rule.timed),
                          std::string(rule.statement)});
  }
  table.print(stream);
  stream << '\n' << verdictOf(check) << '\n';
  if (check.verdict() != RuleVerdict::Broken) return;
  stream << "\nPatterns that differ, in cycles:\n";
  for (const RuleResult& rule : check.rules) {
    for (const Json& deviation : deviationsJson(rule)) printJsonLine(stream, deviation);
  }
}

void printCheckJson(std::ostream& stream, const GpuCheck& check) {
  Json rules = Json::array();
  for (const RuleResult& rule : check.rules) {
    rules.push_back({{"name", rule.name},
                     {"statement", rule.statement},
                     {"verdict", nameOf(rule.verdict)},
                     {"patterns", rule.timed},
                     {"departures", deviationsJson(rule)}});
  }
  printJson(stream, {{"format", checkFormat},
                     {"device", protocol::jsonOf(check.device)},
                     {"verdict", nameOf(check.verdict())},
                     {"rules", std::move(rules)}});
}

}  // namespace bankscope::io
