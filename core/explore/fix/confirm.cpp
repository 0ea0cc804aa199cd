#include "explore/fix/confirm.h"

#include <algorithm>

#include <fmt/format.h>

#include "explore/fix/machine_constants.h"
#include "explore/fix/machine_layouts.h"
#include "explore/fix/proof.h"
#include "explore/fix/summary.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

using namespace fixing;

std::optional<std::string> whyDropped(const Analysis& before, const Analysis& after) {
  for (const Diagnostic& each : after.compiled.report.diagnostics) {
    if (each.code == DiagnosticCode::Compile && each.severity == Severity::Error)
      return "it does not compile: " + each.message;
    if (each.severity == Severity::Error &&
        std::ranges::count(before.compiled.report.diagnostics, each.code, &Diagnostic::code) == 0)
      return "its machine code has an error: " + each.message;
  }
  if (before.compiled.report.complete && !after.compiled.report.complete)
    return "not all of its machine code can be analysed";
  // nvcc's options may give the script other macros than the search saw.
  if (std::optional<std::string> mismatch = before.hasWritten() ? whyNotEquivalent(before, after) : std::nullopt)
    return mismatch;
  const std::int64_t was = figuresOf(before).compiled;
  const std::int64_t is = figuresOf(after).compiled;
  if (is < was) return std::nullopt;
  return fmt::format("the machine code gains nothing: {} → {}", grouped(was), counted(is, "wavefront"));
}

/// The source reader's reason for leaving an array alone still holds, if it saw the whole kernel.
void addAdvice(FixSearch& search, std::vector<Advice> asWritten, const Analysis& exact,
               const std::vector<MachineLayout>& layouts) {
  for (const MachineLayout& found : layouts) {
    Advice advice = found.advice;
    const auto isBeaten = [&](const Fix& fix) {
      return advice.layout ? fix.after.compiled <= advice.expected : fix.after.compiled == fix.after.floor;
    };
    const auto own = std::ranges::find(asWritten, advice.array, &Advice::array);
    const bool hasOwn = exact.hasWritten() && own != asWritten.end();
    const bool isFixed = std::ranges::any_of(search.fixes, [&](const Fix& fix) {
      return std::ranges::count(fix.changes, advice.array, &LayoutChange::array) > 0;
    });
    if (std::ranges::any_of(search.fixes, isBeaten) || (exact.hasWritten() && isFixed && !hasOwn)) continue;
    if (hasOwn && own->layout.has_value() == advice.layout.has_value()) advice.reason = own->reason;
    search.advice.push_back(std::move(advice));
  }
}

std::string whyNothingIsCompiledBetter(const Analysis& exact) {
  if (exact.outcome() == Outcome::Broken)
    return "No fix can be confirmed until the script compiles and runs to its end.";
  return exact.compiled.report.complete ? "Nothing to fix: the machine code has no conflict."
                                        : "No conflict was found, but not all of the machine code was analysed.";
}

}  // namespace

FixSearch confirmFixes(FixSearch search, const Analysis& exact, const Analyzer& compiler, const std::stop_token& stop) {
  FixSearch confirmed{.before = figuresOf(exact), .isConfirmed = true};
  if (exact.outcome() == Outcome::Broken || exact.compiled.report.totals.all().conflicts == 0) {
    confirmed.note = whyNothingIsCompiledBetter(exact);
    return confirmed;
  }
  confirmed.dropped = std::move(search.dropped);
  for (Fix& fix : search.fixes) {
    const Analysis after = analyzeFixed(exact, fix, compiler, stop);
    if (std::optional<std::string> reason = whyDropped(exact, after)) {
      confirmed.dropped.push_back({titleOf(fix), std::move(*reason)});
    } else {
      fix.after = figuresOf(after);
      confirmed.fixes.push_back(std::move(fix));
    }
  }
  if (!confirmed.fixes.empty()) confirmed.note = search.note + " The figures are those of its machine code.";

  const std::vector<MachineLayout> layouts = layoutsInMachineCode(exact, stop);
  if (!exact.hasWritten() && confirmed.fixes.empty()) {
    if (std::optional<Fix> fix = fixByConstants(exact, layouts, compiler, stop)) {
      confirmed.fixes.push_back(std::move(*fix));
      confirmed.note =
          "The fix was compiled and run again. Each thread reads what the same thread stored, and uses the same global "
          "addresses. That holds for the analysed launch.";
    }
  }
  rank(confirmed.fixes, exact.script.text);
  addAdvice(confirmed, std::move(search.advice), exact, layouts);
  if (confirmed.fixes.empty()) {
    confirmed.note = layouts.empty() ? "No fix was found: the machine code does not show which array has the conflicts."
                                     : "No fix was found.";
  }
  return confirmed;
}

FixSearch withTimes(FixSearch search, GridTimes times) {
  for (std::size_t fix = 0; fix < search.fixes.size(); ++fix) search.fixes[fix].time = times.versions[fix];
  std::erase_if(search.fixes, [&](const Fix& fix) {
    const bool differs = fix.time->output == VersionTime::Output::Differs;
    if (differs) search.dropped.push_back({titleOf(fix), verdictOf(times.original, *fix.time)});
    return differs;
  });
  std::ranges::stable_partition(search.fixes,
                                [](const Fix& fix) { return fix.time->gain != VersionTime::Gain::Slower; });
  // Times that are within their noise of each other leave the order as it is.
  const auto isClearlyFaster = [&](const Fix& fix) {
    return gainOf(search.fixes.front().time->time, fix.time->time) == VersionTime::Gain::Faster;
  };
  for (auto faster = search.fixes.begin();
       (faster = std::ranges::find_if(search.fixes, isClearlyFaster)) != search.fixes.end();)
    std::rotate(search.fixes.begin(), faster, faster + 1);
  if (search.fixes.empty() && !times.versions.empty()) search.note = "No fix is left.";
  search.times = std::move(times);
  return search;
}

}  // namespace bankscope
