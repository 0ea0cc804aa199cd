#include "cli/command.h"

namespace bankscope::cli {
namespace {

class LessonsCommand final : public Command {
 public:
  void declare(Flags& /*flags*/) override {}

  ExitStatus run(const Console& console) override { return console.fail("this build has no lessons command"); }
};

}  // namespace

std::unique_ptr<Command> makeLessonsCommand() { return std::make_unique<LessonsCommand>(); }

}  // namespace bankscope::cli
