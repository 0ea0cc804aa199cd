#include "cli/command.h"

namespace bankscope::cli {
namespace {

class MeasureCommand final : public Command {
 public:
  void declare(Flags& /*flags*/) override {}

  ExitStatus run(const Console& console) override { return console.fail("this build has no measure command"); }
};

}  // namespace

std::unique_ptr<Command> makeMeasureCommand() { return std::make_unique<MeasureCommand>(); }

}  // namespace bankscope::cli
