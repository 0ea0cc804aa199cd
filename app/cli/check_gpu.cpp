#include <ostream>

#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/gpu/gpu_flags.h"
#include "cli/json.h"
#include "gpu/rule_check.h"

namespace bankscope::cli {
namespace {

constexpr int checkFormat = 1;

Json checkJson(const GpuCheck& check) {
  Json rules = Json::array();
  for (const RuleResult& rule : check.rules) {
    rules.push_back({{"name", rule.name},
                     {"statement", rule.statement},
                     {"verdict", nameOf(rule.verdict)},
                     {"patterns", rule.timed},
                     {"departures", departuresJson(rule)}});
  }
  return {{"format", checkFormat},
          {"device", protocol::jsonOf(check.device)},
          {"verdict", nameOf(check.verdict())},
          {"rules", std::move(rules)}};
}

class CheckGpuCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"--json", "", "Print the report as JSON", turnsOn(json_)});
    gpu_.declare(flags);
  }

  Needs needs() const override { return Needs::EventLoop; }

  ExitStatus run(const Console& console) override {
    const auto check = gpu_.use(console, checkGpu);
    if (!check) return ExitStatus::NoGpu;
    if (json_) {
      printJson(console.out, checkJson(*check));
    } else {
      console.out << reportOf(*check);
    }
    if (check->verdict() == RuleVerdict::Broken) return ExitStatus::AtFault;
    return check->verdict() == RuleVerdict::Followed ? ExitStatus::Done : ExitStatus::NoGpu;
  }

 private:
  GpuFlags gpu_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> makeCheckGpuCommand() { return std::make_unique<CheckGpuCommand>(); }

}  // namespace bankscope::cli
