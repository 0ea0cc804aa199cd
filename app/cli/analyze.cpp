#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/profile_flags.h"
#include "cli/report_text.h"
#include "cli/script_input.h"
#include "io/json.h"
#include "trace/numbers.h"

namespace bankscope::cli {
namespace {

class AnalyzeCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"--json", "", "Print the report, diagnostics included, as JSON", turnsOn(json_)});
    flags.push_back({"--max-conflicts", "N", "Exit with 1 if there are more, or the count is not complete",
                     integerInto(maxConflicts_, 0, std::numeric_limits<std::int64_t>::max())});
    profile_.declare(flags);
    input_.declare(flags);
  }

  ExitStatus run(const Console& console) override {
    const Analysis analysis = profile_.isGiven() ? profile_.analyze(input_, console) : input_.analyze(console);
    if (json_) {
      io::Json report = io::jsonOf(analysis);
      profile_.addTo(report, analysis);
      io::printJson(console.out, report);
    } else {
      printDiagnostics(console.err, analysis);
      printReport(console.out, analysis);
      profile_.print(console.out, analysis);
    }
    if (analysis.outcome() != Outcome::Done || !maxConflicts_) return exitStatusOf(analysis.outcome());
    return checkConflicts(analysis, console);
  }

 private:
  ExitStatus checkConflicts(const Analysis& analysis, const Console& console) const {
    const Report& report = analysis.leading().report;
    if (const std::int64_t conflicts = report.totals.all().conflicts; conflicts > *maxConflicts_) {
      // A fix is chosen by its count as compiled, so it may leave conflicts that only the source has.
      const bool passesCompiled = analysis.compiled.report.totals.all().conflicts <= *maxConflicts_;
      return console.fail(
          fmt::format("{} as {}, and --max-conflicts is {}{}", counted(conflicts, "conflict"),
                      analysis.isExact() ? "compiled" : "written", *maxConflicts_,
                      passesCompiled ? "; the optimiser may remove them, which --compile would check" : ""),
          ExitStatus::AtFault);
    }
    if (analysis.launch().isBlockGuessed)
      return console.fail("--max-conflicts cannot be checked on a guess at the block; give --block",
                          ExitStatus::AtFault);
    if (!report.complete) {
      return console.fail("--max-conflicts cannot be checked, because the count is not complete", ExitStatus::AtFault);
    }
    return ExitStatus::Done;
  }

  ScriptInput input_;
  ProfileFlags profile_;
  bool json_ = false;
  std::optional<std::int64_t> maxConflicts_;
};

}  // namespace

std::unique_ptr<Command> makeAnalyzeCommand() { return std::make_unique<AnalyzeCommand>(); }

}  // namespace bankscope::cli
