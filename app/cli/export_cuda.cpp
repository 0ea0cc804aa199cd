#include "cli/command.h"

namespace bankscope::cli {
namespace {

class ExportCudaCommand final : public Command {
 public:
  void declare(Flags& /*flags*/) override {}

  ExitStatus run(const Console& console) override { return console.fail("this build has no export-cuda command"); }
};

}  // namespace

std::unique_ptr<Command> makeExportCudaCommand() { return std::make_unique<ExportCudaCommand>(); }

}  // namespace bankscope::cli
