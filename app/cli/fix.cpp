#include "cli/command.h"

namespace bankscope::cli {
namespace {

class FixCommand final : public Command {
 public:
  void declare(Flags& /*flags*/) override {}

  ExitStatus run(const Console& console) override { return console.fail("this build has no fix command"); }
};

}  // namespace

std::unique_ptr<Command> makeFixCommand() { return std::make_unique<FixCommand>(); }

}  // namespace bankscope::cli
