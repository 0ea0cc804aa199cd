#include "pipeline/last_block.h"

#include <algorithm>

#include <fmt/format.h>

#include "analysis/hazards/hazards.h"
#include "trace/launch_notes.h"

namespace bankscope {

void addBugsOfLastBlock(Report& report, const Trace& lastBlock, const std::stop_token& stop) {
  std::vector<Diagnostic> bugs = lastBlock.diagnostics;
  std::ranges::move(hazards::findHazards(lastBlock, stop), std::back_inserter(bugs));
  LineFinder lines(lastBlock.sources);
  for (Diagnostic& each : bugs) {
    if (lastBlock.reader == Reader::MachineCode) each.location = lastBlock.sources.inOwnCode(each.location);
    lines.markLine(each.location);
    // The calls are numbered for this trace alone.
    each.location.caller.reset();
  }
  std::erase_if(bugs, [&](const Diagnostic& each) {
    const auto isSame = [&](const Diagnostic& other) {
      return other.code == each.code && other.location.file == each.location.file &&
             other.location.line == each.location.line;
    };
    const bool isBug = outcomeOf(each) == Outcome::AtFault || each.code == DiagnosticCode::WarpRace;
    return !isBug || each.code == DiagnosticCode::Undeclared || std::ranges::any_of(report.diagnostics, isSame);
  });
  const std::string setting = fmt::format("block_index({})", settingText(lastBlock.launch.blockIndex, 0));
  for (Diagnostic& bug : bugs)
    bug.message = fmt::format("in the grid's last block, {} (see it with {})", bug.message, setting);
  if (outcomeOf(lastBlock.diagnostics) == Outcome::Broken) {
    bugs.push_back({Severity::Note, DiagnosticCode::Assumed,
                    fmt::format("the grid's last block could not be checked to its end; see why with {}", setting)});
  }
  std::ranges::move(bugs, std::back_inserter(report.diagnostics));
  std::ranges::stable_sort(report.diagnostics, comesBefore, &Diagnostic::location);
}

}  // namespace bankscope
