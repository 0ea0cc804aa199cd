#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/gpu_flags.h"
#include "cli/script_input.h"
#include "cli/time_report.h"

namespace bankscope::cli {
namespace {

constexpr int timeFormat = 1;

class TimeCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"--json", "", "Print the time, diagnostics included, as JSON", turnsOn(json_)});
    gpu_.declare(flags);
    input_.declare(flags);
  }

  QtApplication qtApplication() const override { return QtApplication::Core; }

  ExitStatus run(const Console& console) override {
    const auto file = input_.read(console);
    Analyzer compiler = input_.exactAnalyzer();
    const Analysis exact = file ? compileForTiming(file->script, compiler) : analysisOfFailure(file.error());
    const auto times = gpu_.time(console, exact, compiler);
    if (!times && std::holds_alternative<GpuFault>(times.error())) return ExitStatus::NoGpu;

    const std::vector<Diagnostic> diagnostics = diagnosticsOfTiming(exact, times);
    const Sources& sources = exact.leading().trace.sources;
    if (json_) {
      io::Json json{{"format", timeFormat}, {"microseconds", nullptr}, {"spread", nullptr}};
      if (times) json.update(timesJson(*times));
      json["diagnostics"] = io::jsonOf(sources, diagnostics);
      io::printJson(console.out, json);
    } else {
      printDiagnostics(console.err, sources, diagnostics);
      if (times) printTimes(console.out, *times);
    }
    return exitStatusOf(outcomeOf(diagnostics));
  }

 private:
  /// Notes on the count, and a limit that only the analysis has met, say nothing about the time.
  static std::vector<Diagnostic> diagnosticsOfTiming(const Analysis& exact,
                                                     const tl::expected<GridTimes, TimingFailure>& times) {
    std::vector<Diagnostic> all = exact.leading().report.diagnostics;
    std::erase_if(all, [&](const Diagnostic& each) {
      return each.severity != Severity::Error || (exact.call && each.code == DiagnosticCode::Limit);
    });
    if (times || std::ranges::count(all, std::get<Diagnostic>(times.error())) > 0) return all;
    all.push_back(std::get<Diagnostic>(times.error()));
    // It may be of a build for another GPU, which numbers its files differently.
    if (!exact.leading().trace.sources.isScript(all.back().location.file)) all.back().location = {};
    return all;
  }

  ScriptInput input_;
  GpuFlags gpu_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> makeTimeCommand() { return std::make_unique<TimeCommand>(); }

}  // namespace bankscope::cli
