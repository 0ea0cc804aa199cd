#include "cli/command.h"

namespace bankscope::cli {
namespace {

class DevicesCommand final : public Command {
 public:
  void declare(Flags& /*flags*/) override {}

  ExitStatus run(const Console& console) override { return console.fail("this build has no devices command"); }
};

}  // namespace

std::unique_ptr<Command> makeDevicesCommand() { return std::make_unique<DevicesCommand>(); }

}  // namespace bankscope::cli
