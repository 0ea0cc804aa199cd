#include "cli/command.h"

namespace bankscope::cli {
namespace {

class CheckGpuCommand final : public Command {
 public:
  void declare(Flags& /*flags*/) override {}

  ExitStatus run(const Console& console) override { return console.fail("this build has no check-gpu command"); }
};

}  // namespace

std::unique_ptr<Command> makeCheckGpuCommand() { return std::make_unique<CheckGpuCommand>(); }

}  // namespace bankscope::cli
