#include "explore/fix/fix.h"

#include <ostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/gpu_flags.h"
#include "cli/script_input.h"
#include "cli/time_report.h"
#include "edit/diff.h"
#include "explore/fix/confirm.h"
#include "explore/fix/summary.h"
#include "io/json.h"
#include "io/terminal_text.h"
#include "pipeline/analyze.h"
#include "toolchain/analyzers.h"

namespace bankscope::cli {
namespace {

constexpr int fixFormat = 1;

io::Json textOrNull(const std::string& text) { return text.empty() ? io::Json() : io::Json(text); }

io::Json figuresJson(const FixFigures& figures) {
  return {{"compiled", figures.compiled},
          {"written", figures.written ? io::Json(*figures.written) : io::Json()},
          {"floor", figures.floor},
          {"shared_bytes", figures.sharedBytes ? io::Json(*figures.sharedBytes) : io::Json()},
          {"blocks", figures.sharedBytes ? io::Json(figures.blocks) : io::Json()},
          {"requests", figures.requests},
          {"sectors", figures.sectors},
          {"registers", figures.registers ? io::Json(*figures.registers) : io::Json()}};
}

io::Json changeJson(const LayoutChange& change) {
  return {{"array", change.array},           {"kind", nameOf(change.kind)},
          {"title", change.title},           {"expression", textOrNull(change.expression)},
          {"cute", textOrNull(change.cute)}, {"tensor_map", textOrNull(change.tensorMap)}};
}

std::string diffOf(const Fix& fix) {
  std::string diff;
  for (const FileEdit& file : fix.files) diff += unifiedDiff(file.before.name, file.before.text, file.after);
  return diff;
}

io::Json searchJson(const Analysis& analysis, const FixSearch& search) {
  io::Json json{{"format", fixFormat},
                {"before", figuresJson(search.before)},
                {"fixes", io::Json::array()},
                {"advice", io::Json::array()},
                {"note", search.note}};
  for (const Fix& fix : search.fixes) {
    io::Json changes = io::Json::array();
    for (const LayoutChange& change : fix.changes) changes.push_back(changeJson(change));
    json["fixes"].push_back(
        {{"title", titleOf(fix)}, {"changes", changes}, {"after", figuresJson(fix.after)}, {"diff", diffOf(fix)}});
    if (fix.time) json["fixes"].back()["time"] = versionJson(search.times->original, *fix.time);
  }
  json["compiled_from"] = io::originOfCompiled(analysis.leadingKind());
  json["withdrawn"] = io::Json::array();
  for (const DroppedFix& fix : search.dropped)
    json["withdrawn"].push_back({{"title", fix.title}, {"reason", fix.reason}});
  if (search.times) json["time"] = timesJson(*search.times);
  for (const Advice& advice : search.advice) {
    json["advice"].push_back({{"array", advice.array},
                              {"reason", advice.reason},
                              {"layout", advice.layout ? changeJson(*advice.layout) : io::Json()},
                              {"expected", advice.layout ? io::Json(advice.expected) : io::Json()}});
  }
  json["diagnostics"] = io::jsonOf(analysis.leading().trace.sources, analysis.leading().report.diagnostics);
  return json;
}

/// Keeps each line's ending, so that `patch` accepts the diff. A lone carriage return becomes a newline, because a
/// terminal would overwrite its line.
void printDiff(std::ostream& out, std::string_view diff) {
  for (const std::string_view line : linesOf(diff)) {
    out << io::printable(lineAt(line, 0)) << (line.ends_with("\r\n") ? "\r\n" : "\n");
  }
}

void printFixes(std::ostream& out, const FixSearch& search) {
  if (search.times) {
    printTimes(out, *search.times);
    out << '\n';
  }
  int number = 0;
  for (const Fix& fix : search.fixes) {
    out << fmt::format("{}. {}\n   {}\n", ++number, io::printable(titleOf(fix)), gainOf(search.before, fix.after));
    if (fix.time) out << "   On the GPU: " << io::printable(verdictOf(search.times->original, *fix.time)) << '\n';
    for (const LayoutChange& change : fix.changes) {
      for (const std::string& name : namesOf(change)) out << "   " << io::printable(name) << '\n';
    }
    out << '\n';
    printDiff(out, diffOf(fix));
    out << '\n';
  }
  for (const DroppedFix& fix : search.dropped) out << io::printable(textOf(fix)) << '\n';
  for (const Advice& advice : search.advice) out << io::printable(textOf(advice, search.before)) << '\n';
  out << search.note << '\n';
}

class FixCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"--json", "", "Print the fixes, diagnostics included, as JSON", turnsOn(json_)});
    flags.push_back(
        {"-o,--output", "OUT", "Write the script with the best fix, or unchanged if none helps", textInto(output_)});
    flags.push_back(
        {"--in-place", "", "Make the best fix in the files themselves, headers included", turnsOn(inPlace_)});
    flags.push_back({"--time", "", "Compile each fix, time it on a GPU and compare its output", turnsOn(times_)});
    gpu_.declare(flags);
    input_.declare(flags);
  }

  QtApplication qtApplication() const override { return times_ ? QtApplication::Core : QtApplication::None; }

  ExitStatus run(const Console& console) override {
    const auto file = input_.read(console);
    if (const std::optional<std::string> why = whyCannotWrite(file && file->embedded)) return console.fail(*why);
    const Analyzer reader =
        sourceAnalyzer(toolchain::asNvccWouldRead(file ? file->script.name : "", input_.tools(), input_.options()));
    Analysis analysis = file ? reader(file->script) : analysisOfFailure(file.error());
    FixSearch search = input_.isMachineCode() ? FixSearch{} : findFixes(analysis, reader);
    if (file && (times_ || input_.isExact())) {
      analysis = input_.exactAnalyzer()(file->script);
      search = confirmFixes(std::move(search), analysis, input_.exactAnalyzer());
    }
    const bool broken = analysis.outcome() == Outcome::Broken;
    const ExitStatus timed = times_ && !broken ? time(console, analysis, search) : ExitStatus::Done;
    // With `-o -` standard output holds the script alone.
    std::ostream& out = output_ == "-" ? console.err : console.out;
    if (json_) {
      io::printJson(out, searchJson(analysis, search));
    } else {
      printDiagnostics(console.err, analysis);
      if (!broken) printFixes(out, search);
    }
    // A fix that was to be timed, and was not, is not written.
    if (timed != ExitStatus::Done) return timed;
    const ExitStatus written = broken ? ExitStatus::Done : write(console, analysis, search);
    return written != ExitStatus::Done ? written : exitStatusOf(analysis.outcome());
  }

 private:
  std::optional<std::string> whyCannotWrite(bool isPicture) const {
    if (input_.isMachineCode() && (output_ || inPlace_)) return "a fix edits source, and this file is machine code";
    if (inPlace_ && (isPicture || !input_.file() || input_.file() == "-")) return "--in-place needs a source file";
    if (isPicture && output_ && input_.isAt(*output_))
      return "the output is the picture that carries the script, which would be lost: choose another name";
    return std::nullopt;
  }

  ExitStatus time(const Console& console, const Analysis& exact, FixSearch& search) const {
    auto times = gpu_.time(console, exact, input_.exactAnalyzer(), search.fixes);
    if (times) {
      search = withTimes(std::move(search), std::move(*times));
      return ExitStatus::Done;
    }
    const auto* error = std::get_if<Diagnostic>(&times.error());
    return error != nullptr ? console.fail("the kernel cannot be timed: " + error->message) : ExitStatus::NoGpu;
  }

  ExitStatus write(const Console& console, const Analysis& analysis, const FixSearch& search) const {
    const Fix* best = search.fixes.empty() ? nullptr : &search.fixes.front();
    if (best != nullptr && best->time && best->time->gain == VersionTime::Gain::Slower) best = nullptr;
    if (output_) {
      if (best != nullptr && best->files.back().before.name != analysis.script.name)
        console.note("the fix changes a header, which the output holds in place of its #include; --in-place edits it");
      const ExitStatus status = console.write(*output_, best != nullptr ? best->text : analysis.script.text);
      if (status != ExitStatus::Done) return status;
    }
    for (const FileEdit& file : inPlace_&& best != nullptr ? std::span(best->files) : std::span<const FileEdit>()) {
      if (const ExitStatus status = console.write(file.before.name, file.after); status != ExitStatus::Done)
        return status;
    }
    return ExitStatus::Done;
  }

  ScriptInput input_;
  GpuFlags gpu_;
  bool json_ = false;
  bool inPlace_ = false;
  bool times_ = false;
  std::optional<std::string> output_;
};

}  // namespace

std::unique_ptr<Command> makeFixCommand() { return std::make_unique<FixCommand>(); }

}  // namespace bankscope::cli
