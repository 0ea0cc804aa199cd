#pragma once

#include <cstdint>
#include <memory>

#include "cli/console.h"
#include "cli/flags.h"

namespace bankscope::cli {

/// Which Qt application object must exist while a command runs: `Core` gives it an event loop, and `Widgets` fonts and
/// plots too. None of them needs a display.
enum class QtApplication : std::uint8_t { None, Core, Widgets };

/// One run of one command. Parsing the flags that it declares fills in its members, and then `run` is called.
class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Flags& flags) = 0;
  virtual QtApplication qtApplication() const { return QtApplication::None; }
  virtual ExitStatus run(const Console& console) = 0;
};

std::unique_ptr<Command> makeAnalyzeCommand();
std::unique_ptr<Command> makeKernelsCommand();
std::unique_ptr<Command> makePredictCommand();
std::unique_ptr<Command> makeMeasureCommand();
std::unique_ptr<Command> makeTimeCommand();
std::unique_ptr<Command> makeSweepCommand();
std::unique_ptr<Command> makeFixCommand();
std::unique_ptr<Command> makeRenderCommand();
std::unique_ptr<Command> makeHandoutCommand();
std::unique_ptr<Command> makeLinkCommand();
std::unique_ptr<Command> makeExportCudaCommand();
std::unique_ptr<Command> makeLessonsCommand();
std::unique_ptr<Command> makeGradeCommand();
std::unique_ptr<Command> makeDevicesCommand();
std::unique_ptr<Command> makeCheckGpuCommand();

}  // namespace bankscope::cli
