#include "grading/faults.h"

#include <algorithm>

#include <fmt/format.h>

#include "grading/inputs.h"

namespace bankscope::grading {
namespace {

const Diagnostic* diagnosticWith(const Reading& reading, DiagnosticCode code) {
  const auto found = std::ranges::find(reading.report.diagnostics, code, &Diagnostic::code);
  return found != reading.report.diagnostics.end() ? &*found : nullptr;
}

}  // namespace

bool hasDiagnostic(const Reading& reading, DiagnosticCode code) { return diagnosticWith(reading, code) != nullptr; }

std::optional<Failure> failureOf(const Reading& reading, bool allowsWarpRaces) {
  const auto verdictOf = [&](const Diagnostic& each) {
    using enum DiagnosticCode;
    if (each.code == Limit || each.code == Internal) return Verdict::NotAnalysed;
    // The reader calls a statement that it cannot parse an error only if no compiler could either.
    const bool isUnparsed = each.code == Unsupported && each.message.find("that cannot be read") != std::string::npos;
    if (outcomeOf(each) == Outcome::Broken || isUnparsed) return Verdict::Unreadable;
    if (outcomeOf(each) == Outcome::AtFault || (each.code == WarpRace && !allowsWarpRaces)) return Verdict::Bug;
    const bool isGap =
        each.code == UnknownValue || each.code == Unsupported || each.code == NoSharedAccess || each.code == Undeclared;
    return each.code == RacesUnchecked || (isGap && !reading.report.complete) ? Verdict::NotAnalysed : Verdict::Pass;
  };
  const auto worst = std::ranges::min_element(reading.report.diagnostics, {}, verdictOf);
  if (worst != reading.report.diagnostics.end() && verdictOf(*worst) != Verdict::Pass) {
    std::string reason = placedMessageOf(reading.trace.sources, *worst);
    // What follows is advice on flags, which are not the student's to change.
    if (worst->code == DiagnosticCode::Limit) reason = reason.substr(0, reason.find(';'));
    return Failure{verdictOf(*worst), std::move(reason)};
  }
  if (reading.report.complete && reading.trace.globalWrites) return std::nullopt;
  const Diagnostic* assumed = diagnosticWith(reading, DiagnosticCode::Assumed);
  return Failure{.reason = assumed != nullptr ? placedMessageOf(reading.trace.sources, *assumed)
                                              : "its count is not complete"};
}

std::optional<std::string> unwrittenReadOf(const Reading& reading) {
  const Trace& trace = reading.trace;
  if (const Diagnostic* note = diagnosticWith(reading, DiagnosticCode::Uninitialized))
    return placedMessageOf(trace.sources, *note);
  // The report leaves this unsaid for an array without any store, since a pasted fragment often has none.
  for (const Site& load : trace.sites) {
    const auto fillsIt = [&](const Site& each) {
      return writesMemory(each.op) && (each.array == load.array || !each.array || trace.arrays[*each.array].dynamic);
    };
    if (load.array && std::ranges::none_of(trace.sites, fillsIt))
      return fmt::format("{} reads {}, which nothing has written", lineNameOf(trace.sources, load.location),
                         trace.arrayNameOf(load));
  }
  return std::nullopt;
}

std::string worstAccessOf(const Reading& reading) {
  const auto worst =
      std::ranges::max_element(reading.report.sites, {}, [](const SiteReport& each) { return each.counts.conflicts; });
  if (worst == reading.report.sites.end() || worst->counts.conflicts == 0) return {};
  const Site& site = reading.trace.sites[worst - reading.report.sites.begin()];
  return fmt::format("the {} on {} is {}-way", nameOf(site.op), lineNameOf(reading.trace.sources, site.location),
                     worst->ways);
}

}  // namespace bankscope::grading
