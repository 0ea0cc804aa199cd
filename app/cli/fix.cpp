#include "explore/fix/fix.h"

#include <ostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/report_json.h"
#include "cli/script_input.h"
#include "edit/diff.h"
#include "explore/fix/summary.h"

namespace bankscope::cli {
namespace {

constexpr int fixFormat = 1;

Json textOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json jsonOf(const FixFigures& figures) {
  return {{"compiled", figures.compiled},
          {"written", figures.written},
          {"floor", figures.floor},
          {"shared_bytes", figures.sharedBytes ? Json(*figures.sharedBytes) : Json()},
          {"blocks", figures.sharedBytes ? Json(figures.blocks) : Json()}};
}

Json jsonOf(const LayoutChange& change) {
  return {{"array", change.array},           {"kind", nameOf(change.kind)},
          {"title", change.title},           {"expression", textOrNull(change.expression)},
          {"cute", textOrNull(change.cute)}, {"tensor_map", textOrNull(change.tensorMap)}};
}

std::string diffOf(const Analysis& analysis, const Fix& fix) {
  const SourceFile& script = analysis.trace.files.front();
  return unifiedDiff(script.name, script.text, fix.text);
}

Json jsonOf(const Analysis& analysis, const FixSearch& search) {
  Json json{{"format", fixFormat},
            {"before", jsonOf(search.before)},
            {"fixes", Json::array()},
            {"advice", Json::array()},
            {"note", search.note}};
  for (const Fix& fix : search.fixes) {
    Json changes = Json::array();
    for (const LayoutChange& change : fix.changes) changes.push_back(jsonOf(change));
    json["fixes"].push_back(
        {{"title", titleOf(fix)}, {"changes", changes}, {"after", jsonOf(fix.after)}, {"diff", diffOf(analysis, fix)}});
  }
  for (const Advice& advice : search.advice) {
    json["advice"].push_back({{"array", advice.array},
                              {"reason", advice.reason},
                              {"layout", advice.layout ? jsonOf(*advice.layout) : Json()},
                              {"expected", advice.layout ? Json(advice.expected) : Json()}});
  }
  json["diagnostics"] = cli::jsonOf(analysis.trace.files, analysis.report.diagnostics);
  return json;
}

/// Tabs and line endings stay, so that `patch` takes it.
void printDiff(std::ostream& out, std::string_view diff) {
  while (!diff.empty()) {
    const std::size_t end = diff.find_first_of("\t\r\n");
    const std::size_t kept = diff.substr(end).starts_with("\r\n") ? 2 : 1;
    const std::string_view ending = diff.substr(end, kept);
    out << printable(diff.substr(0, end)) << (ending == "\r" ? " " : ending);
    diff.remove_prefix(end + kept);
  }
}

void printFixes(std::ostream& out, const Analysis& analysis, const FixSearch& search) {
  int number = 0;
  for (const Fix& fix : search.fixes) {
    out << fmt::format("{}. {}\n   {}\n", ++number, printable(titleOf(fix)), gainOf(search.before, fix.after));
    for (const LayoutChange& change : fix.changes) {
      for (const std::string& name : namesOf(change)) out << "   " << printable(name) << '\n';
    }
    out << '\n';
    printDiff(out, diffOf(analysis, fix));
    out << '\n';
  }
  for (const Advice& advice : search.advice) out << printable(textOf(advice, search.before)) << '\n';
  out << search.note << '\n';
}

class FixCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.push_back({"--json", "", "Print the fixes, diagnostics included, as JSON", turnsOn(json_)});
    flags.push_back(
        {"-o,--output", "OUT", "Write the script with the best fix, or unchanged if none helps", textInto(output_)});
    input_.declare(flags);
  }

  ExitStatus run(const Console& console) override {
    const Analysis analysis = input_.analyze(console);
    const FixSearch search = findFixes(analysis, input_.options());
    const bool broken = analysis.outcome() == Outcome::Broken;
    // With `-o -` standard output holds the script alone.
    std::ostream& out = output_ == "-" ? console.err : console.out;
    if (json_) {
      printJson(out, jsonOf(analysis, search));
    } else {
      printDiagnostics(console.err, analysis);
      if (!broken) printFixes(out, analysis, search);
    }
    if (output_ && !broken) {
      const std::string& text = search.fixes.empty() ? analysis.trace.files.front().text : search.fixes.front().text;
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
