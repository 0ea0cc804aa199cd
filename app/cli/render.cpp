#include "cli/command.h"

namespace bankscope::cli {
namespace {

class RenderCommand final : public Command {
 public:
  void declare(Flags& /*flags*/) override {}

  ExitStatus run(const Console& console) override { return console.fail("this build has no render command"); }
};

}  // namespace

std::unique_ptr<Command> makeRenderCommand() { return std::make_unique<RenderCommand>(); }

}  // namespace bankscope::cli
