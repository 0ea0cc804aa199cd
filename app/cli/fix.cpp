#include "explore/fix/fix.h"

#include <ostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/script_input.h"
#include "edit/diff.h"
#include "explore/fix/summary.h"
#include "io/json.h"
#include "io/terminal_text.h"

namespace bankscope::cli {
namespace {

constexpr int fixFormat = 1;

io::Json textOrNull(const std::string& text) { return text.empty() ? io::Json() : io::Json(text); }

io::Json figuresJson(const FixFigures& figures) {
  return {{"compiled", figures.compiled},
          {"written", figures.written},
          {"floor", figures.floor},
          {"shared_bytes", figures.sharedBytes ? io::Json(*figures.sharedBytes) : io::Json()},
          {"blocks", figures.sharedBytes ? io::Json(figures.blocks) : io::Json()}};
}

io::Json changeJson(const LayoutChange& change) {
  return {{"array", change.array},           {"kind", nameOf(change.kind)},
          {"title", change.title},           {"expression", textOrNull(change.expression)},
          {"cute", textOrNull(change.cute)}, {"tensor_map", textOrNull(change.tensorMap)}};
}

std::string diffOf(const Analysis& analysis, const Fix& fix) {
  const SourceFile& script = analysis.script;
  return unifiedDiff(script.name, script.text, fix.text);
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
    json["fixes"].push_back({{"title", titleOf(fix)},
                             {"changes", changes},
                             {"after", figuresJson(fix.after)},
                             {"diff", diffOf(analysis, fix)}});
  }
  for (const Advice& advice : search.advice) {
    json["advice"].push_back({{"array", advice.array},
                              {"reason", advice.reason},
                              {"layout", advice.layout ? changeJson(*advice.layout) : io::Json()},
                              {"expected", advice.layout ? io::Json(advice.expected) : io::Json()}});
  }
  json["diagnostics"] = io::jsonOf(analysis.written.trace.sources, analysis.written.report.diagnostics);
  return json;
}

/// Keeps each line's ending, so that `patch` accepts the diff. A lone carriage return becomes a newline, because a
/// terminal would overwrite its line.
void printDiff(std::ostream& out, std::string_view diff) {
  for (const std::string_view line : linesOf(diff)) {
    out << io::printable(lineAt(line, 0)) << (line.ends_with("\r\n") ? "\r\n" : "\n");
  }
}

void printFixes(std::ostream& out, const Analysis& analysis, const FixSearch& search) {
  int number = 0;
  for (const Fix& fix : search.fixes) {
    out << fmt::format("{}. {}\n   {}\n", ++number, io::printable(titleOf(fix)), gainOf(search.before, fix.after));
    for (const LayoutChange& change : fix.changes) {
      for (const std::string& name : namesOf(change)) out << "   " << io::printable(name) << '\n';
    }
    out << '\n';
    printDiff(out, diffOf(analysis, fix));
    out << '\n';
  }
  for (const Advice& advice : search.advice) out << io::printable(textOf(advice, search.before)) << '\n';
  out << search.note << '\n';
}

class FixCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"--json", "", "Print the fixes, diagnostics included, as JSON", turnsOn(json_)});
    flags.push_back(
        {"-o,--output", "OUT", "Write the script with the best fix, or unchanged if none helps", textInto(output_)});
    input_.declareForSource(flags);
  }

  ExitStatus run(const Console& console) override {
    if (input_.isMachineCode()) return console.fail("fix edits source, and this file is machine code");
    const auto file = input_.read(console);
    if (file && file->embedded && output_ && input_.isAt(*output_)) {
      return console.fail(
          "the output is the picture that carries the script, which would be lost: choose another name");
    }
    const Analysis analysis = input_.analyze(file);
    const FixSearch search = findFixes(analysis, input_.analyzer());
    const bool broken = analysis.outcome() == Outcome::Broken;
    // With `-o -` standard output holds the script alone.
    std::ostream& out = output_ == "-" ? console.err : console.out;
    if (json_) {
      io::printJson(out, searchJson(analysis, search));
    } else {
      printDiagnostics(console.err, analysis);
      if (!broken) printFixes(out, analysis, search);
    }
    if (output_ && !broken) {
      const std::string& text = search.fixes.empty() ? analysis.script.text : search.fixes.front().text;
      if (const ExitStatus status = console.write(*output_, text); status != ExitStatus::Done) return status;
    }
    return exitStatusOf(analysis.outcome());
  }

 private:
  ScriptInput input_;
  bool json_ = false;
  std::optional<std::string> output_;
};

}  // namespace

std::unique_ptr<Command> makeFixCommand() { return std::make_unique<FixCommand>(); }

}  // namespace bankscope::cli
