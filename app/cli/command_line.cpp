#include "cli/command_line.h"

#include <QApplication>
#include <QCoreApplication>
#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <ostream>
#include <string>

#include <fmt/format.h>

#include "cli/command.h"
#include "cli/parser.h"
#include "cli/script_input.h"
#include "io/deep_stack.h"
#include "io/json.h"
#include "io/link.h"
#include "script/run_limits.h"
#include "version.h"

namespace bankscope::cli {
namespace {

/// In a bare shell Qt warns that XDG_RUNTIME_DIR is not set, which no command needs.
void dropRuntimeFolderWarning() {
  static const QtMessageHandler next =
      qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
        if (!message.contains(u"XDG_RUNTIME_DIR")) next(type, context, message);
      });
}

/// Returns null if the command needs no application object, or if one exists already.
std::unique_ptr<QCoreApplication> applicationFor(QtApplication kind) {
  if (kind == QtApplication::None || QCoreApplication::instance() != nullptr) return nullptr;
  // Qt keeps references to these.
  static std::string name = "bankscope";
  static std::array<char*, 2> words{name.data(), nullptr};
  static int count = 1;
  if (kind == QtApplication::Core) return std::make_unique<QCoreApplication>(count, words.data());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  dropRuntimeFolderWarning();
  // A figure must not depend on the desktop's theme. Plots are widgets, so a QGuiApplication would not do.
  QApplication::setDesktopSettingsAware(false);
  return std::make_unique<QApplication>(count, words.data());
}

struct Entry {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Command> (*make)();
};

constexpr std::array<Entry, 15> commands{{
    {"analyze", "Print a script's verdict, the cost of each site, and its bugs", makeAnalyzeCommand},
    {"kernels", "List the kernels in a source file, a cubin, a program or a library", makeKernelsCommand},
    {"predict", "Print the cost of each request in a file of patterns", makePredictCommand},
    {"measure", "Time a script's requests, or a file of patterns, on a GPU", makeMeasureCommand},
    {"time", "Compile a kernel, and time it over its whole grid on a GPU", makeTimeCommand},
    {"sweep", "Print a script's totals against a constant", makeSweepCommand},
    {"fix", "Find paddings and swizzles that lower a script's cost", makeFixCommand},
    {"render", "Draw a figure of a script as PNG, SVG or PDF, or an animation as GIF", makeRenderCommand},
    {"handout", "Make worksheets with other numbers for each student, and their keys", makeHandoutCommand},
    {"link", "Print a link that opens a script or a lesson in a browser", makeLinkCommand},
    {"export-cuda", "Write a CUDA program that times a script's requests", makeExportCudaCommand},
    {"lessons", "List the lessons, or print one's script", makeLessonsCommand},
    {"grade", "Check what a class has handed in against a reference", makeGradeCommand},
    {"devices", "List the GPUs that can be measured", makeDevicesCommand},
    {"check-gpu", "Test the model's rules against a GPU", makeCheckGpuCommand},
}};

constexpr std::string_view exitStatuses =
    "Exit status: 0 done; 1 the script is at fault; 2 a wrong call, or a file that could not be\n"
    "read, parsed, run to its end or written; 3 no GPU could be used.";

Usage windowUsage() {
  std::string description =
      "See how CUDA shared memory serves a warp.\n\n"
      "bankscope [FILE] opens the window. bankscope COMMAND needs no display, and has its own --help:";
  for (const Entry& entry : commands) description += fmt::format("\n  {:<13}{}", entry.name, entry.summary);
  return {"bankscope", description, std::string(exitStatuses)};
}

/// Returns an exit status if the program should end here, because it printed the help or the arguments were wrong.
std::optional<ExitStatus> parse(std::span<const std::string> arguments, const Flags& flags, const Usage& usage,
                                const Console& console) {
  const auto help = parseArguments(arguments, flags, usage);
  if (help && !*help) return std::nullopt;
  if (help) {
    console.out << **help;
    return ExitStatus::Done;
  }
  if (std::ranges::count(arguments, "--json") > 0 && std::ranges::count(flags, "--json", &Flag::names) > 0) {
    io::printReportJson(
        console.out, analysisOfFailure({.name = usage.name, .message = help.error(), .code = DiagnosticCode::Setting}));
  }
  return console.fail(fmt::format("{} (see {} --help)", help.error(), usage.name));
}

ExitStatus runCommand(const Entry& entry, std::span<const std::string> arguments, const Console& console) {
  // Declared first, so that it outlives whatever the command holds.
  std::unique_ptr<QCoreApplication> application;
  const std::unique_ptr<Command> command = entry.make();
  Flags flags;
  command->declare(flags);
  const Usage usage{fmt::format("bankscope {}", entry.name), fmt::format("{}.", entry.summary),
                    std::string(exitStatuses)};
  if (const auto status = parse(arguments, flags, usage, console)) return *status;
  application = applicationFor(command->qtApplication());
  const ExitStatus status = command->run(console);
  return console.out.flush() ? status : console.fail("cannot write to standard output");
}

bool isAbsent(const std::string& path) {
  std::error_code error;
  return path != "-" && !io::isLink(path) && !std::filesystem::exists(path, error);
}

int runWindow(std::span<const std::string> arguments, const Console& console, const OpenWindow& openWindow) {
  // A first argument that names no file is more often a mistyped command than a lost file. A window would help with
  // neither.
  if (!arguments.empty() && !arguments.front().starts_with('-') && isAbsent(arguments.front())) {
    return static_cast<int>(
        console.fail(fmt::format("'{}' is neither a command nor a file (see bankscope --help)", arguments.front())));
  }

  io::WindowCall call;
  ScriptInput input;
  bool version = false;
  Flags flags{
      {"--version", "", "Print the version", turnsOn(version)},
      {"--probe", "COMMAND", "Measure through this command, such as \"ssh host bankscope-probe\"",
       textInto(call.probe)},
      {"--profile", "REPORT", "Set this report of Nsight Compute beside the prediction", textInto(call.profile)}};
  input.declare(flags);
  if (const auto status = parse(arguments, flags, windowUsage(), console)) return static_cast<int>(*status);
  if (version) {
    console.out << "bankscope " << releaseVersion() << '\n';
    return static_cast<int>(ExitStatus::Done);
  }

  call.options = input.options();
  call.tools = input.tools();
  if (input.file() && io::isLink(*input.file())) {
    call.link = input.file();
  } else if (input.isGiven()) {
    const auto script = input.read(console);
    if (!script) return static_cast<int>(console.fail(script.error().name + ": " + script.error().message));
    // A pipe can be read only once, and is no place to save to.
    if (std::error_code error;
        input.file() && input.file() != "-" && std::filesystem::is_regular_file(*input.file(), error)) {
      call.file = input.file();
    } else if (constexpr std::size_t limit = script::limits::fileBytes; script->script.text.size() > limit) {
      return static_cast<int>(console.fail(fmt::format("the script is larger than the limit of {} MiB", limit >> 20)));
    } else {
      call.text = script->script.text;
    }
  }
  return openWindow(call);
}

}  // namespace

int runCommandLine(const std::vector<std::string>& arguments, const Console& console, const OpenWindow& openWindow) {
  if (arguments.empty()) return runWindow(arguments, console, openWindow);
  const auto* entry = std::ranges::find(commands, arguments.front(), &Entry::name);
  if (entry == commands.end()) return runWindow(arguments, console, openWindow);
  ExitStatus status = ExitStatus::Failed;
  const auto run = [&] { status = runCommand(*entry, std::span(arguments).subspan(1), console); };
  // The main thread's stack may be as small as 1 MiB. But an application object that exists already must be used there.
  QCoreApplication::instance() != nullptr ? run() : io::runOnDeepStacks(1, run);
  return static_cast<int>(status);
}

}  // namespace bankscope::cli
