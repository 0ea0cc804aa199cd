#include "cli/command.h"
#include "cli/gpu_flags.h"
#include "io/check_report.h"

namespace bankscope::cli {
namespace {

class CheckGpuCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"--json", "", "Print the report as JSON", turnsOn(json_)});
    gpu_.declare(flags);
  }

  QtApplication qtApplication() const override { return QtApplication::Core; }

  ExitStatus run(const Console& console) override {
    const auto check = gpu_.use(console, checkGpu);
    if (!check) return ExitStatus::NoGpu;
    (json_ ? io::printCheckJson : io::printCheckReport)(console.out, *check);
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
