#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/gpu_flags.h"
#include "cli/patterns.h"
#include "cli/report_text.h"
#include "cli/script_input.h"
#include "io/json.h"

namespace bankscope::cli {
namespace {

class MeasureCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"--json", "", "Print the report as JSON, which the window can open", turnsOn(json_)});
    gpu_.declare(flags);
    input_.declare(flags);
  }

  QtApplication qtApplication() const override { return QtApplication::Core; }

  ExitStatus run(const Console& console) override {
    const bool patterns = input_.file() && !input_.text() && input_.file()->ends_with(".jsonl");
    return patterns ? measurePatterns(console) : measureScript(console);
  }

 private:
  ExitStatus measureScript(const Console& console) const {
    const Analysis analysis = input_.analyze(console);
    if (!json_) printDiagnostics(console.err, analysis);
    if (analysis.outcome() == Outcome::Broken) {
      json_ ? io::printReportJson(console.out, analysis) : printReport(console.out, analysis);
      return ExitStatus::Failed;
    }

    const ReplayPlan plan = planReplay(analysis);
    const auto measured = gpu_.use(console, [&](const GpuRun& run) { return measurePlans(run, std::array{&plan}); });
    if (!measured) return ExitStatus::NoGpu;
    const Measurement& measurement = measured->front();
    noteMismatch(console, plan.arch, measurement.provenance.device);
    if (json_) {
      io::printMeasuredJson(console.out, analysis, plan, measurement);
    } else {
      printMeasuredReport(console.out, analysis, weigh(plan, measurement));
    }
    return exitStatusOf(analysis.outcome());
  }

  ExitStatus measurePatterns(const Console& console) const {
    const PatternFile file = readPatterns(*input_.file(), input_.options(), console);
    if (file.patterns.empty()) return file.status;

    std::vector<Request> requests(file.patterns.size());
    std::ranges::transform(file.patterns, requests.begin(), &Pattern::request);
    const auto measured = gpu_.use(console, [&](const GpuRun& run) { return measureRequests(run, requests); });
    if (!measured) return ExitStatus::NoGpu;
    console.note(fmt::format("measured on {}", measured->device.name));
    noteMismatch(console, file.arch, measured->device);
    for (std::size_t i = 0; i < requests.size(); ++i) {
      printMeasuredPattern(console.out, file.patterns[i], file.arch, measured->timings[i]);
    }
    return file.status;
  }

  ScriptInput input_;
  GpuFlags gpu_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> makeMeasureCommand() { return std::make_unique<MeasureCommand>(); }

}  // namespace bankscope::cli
