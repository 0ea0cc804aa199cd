#include "pipeline/guessed_block.h"

#include <utility>

namespace bankscope {
namespace {

bool mayComeFromBlock(const Diagnostic& diagnostic) {
  if (diagnostic.code == DiagnosticCode::Capacity || diagnostic.code == DiagnosticCode::Undeclared) return false;
  return outcomeOf(diagnostic) == Outcome::AtFault || diagnostic.code == DiagnosticCode::WarpRace ||
         diagnostic.code == DiagnosticCode::Uninitialized;
}

}  // namespace

void discountGuessedBlock(Reading& reading) {
  auto& [trace, report] = reading;
  if (!trace.launch.isBlockGuessed) return;
  trace.complete = report.complete = false;
  for (Site& site : trace.sites) {
    site.assumed = true;
    site.faulty = false;
  }
  for (Diagnostic& each : report.diagnostics) {
    if (!mayComeFromBlock(each)) continue;
    if (std::exchange(each.severity, Severity::Note) != Severity::Note) each.code = DiagnosticCode::Assumed;
    each.message += " (the block's shape is a guess)";
  }
}

}  // namespace bankscope
