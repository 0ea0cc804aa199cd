#include "cli/report_text.h"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "analysis/calls.h"
#include "analysis/summary.h"
#include "cli/diagnostics.h"
#include "cli/instruction_report.h"
#include "cli/report_parts.h"
#include "io/terminal_text.h"
#include "replay/wording.h"

namespace bankscope::cli {
namespace {

std::string launchLine(const Analysis& analysis) {
  const Launch& launch = analysis.launch();
  return fmt::format("Predicted for {} block of {} threads{}{} on {} (evidence: {}).",
                     launch.isBlockGuessed ? "a guessed" : "one", shapeText(launch.block),
                     launch.kernel.empty() ? "" : " of ", io::printable(launch.kernel), smName(launch.arch.capability),
                     nameOf(analysis.written.report.evidence));
}

std::string shortened(std::string_view text) {
  constexpr std::size_t longest = 48;
  if (io::widthOf(text) <= longest) return std::string(text);
  return fmt::format("{}…", text.substr(0, io::characterStart(text, longest - 1)));
}

/// The row for one way to a site. It names the call in the kernel, and the call of the site's function if that is
/// another.
Row callRowOf(const Trace& trace, const Site& site, const CallReport& way, std::size_t extraColumns) {
  const Sources& sources = trace.sources;
  Row row{"", "", "  directly", ""};
  if (!way.calls.empty()) {
    const Location& inner = sources.calls[way.calls.front()];
    const Location outer = outermostOf(sources, inner);
    row[0] = lineCellOf(sources, outer);
    row[2] = shortened("  from " + callTextOf(sources, outer));
    if (inner.caller) row[2] += ", by " + lineNameOf(sources, inner);
  }
  appendCounts(row, way.counts);
  row.resize(row.size() + extraColumns);
  // A fault or an unknown address is known only for the site, and may be another call's.
  const bool isSure = !site.faulty && site.unknownRequests == 0;
  const Site doubts{.assumed = site.assumed, .estimate = site.estimate, .isDataDependent = site.isDataDependent};
  row.push_back(siteVerdictOf(doubts, {.counts = way.counts, .ways = way.ways}) +
                (isSure ? "" : ", as far as analysed"));
  return row;
}

io::Table siteTable(const Analysis& analysis, std::span<const ExtraColumn> extraColumns) {
  const auto& [trace, report] = analysis.written;
  constexpr auto left = io::Table::Align::Left;
  io::Table table{
      .columns = {
          {"line"}, {"op", left}, {"site", left}, {"bytes"}, {"requests"}, {"wavefronts"}, {"conflicts"}, {"cycles"}}};
  for (const ExtraColumn& extra : extraColumns) table.columns.push_back({extra.heading});
  table.columns.push_back({"verdict", left});

  const std::vector<std::vector<CallReport>> calls = callReportsOf(analysis.written);
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    const Site& site = trace.sites[id];
    const SiteReport& cost = report.sites[id];
    Row row{lineCellOf(trace.sources, site.location), std::string(nameOf(site.op)), shortened(site.text),
            std::to_string(site.bytes)};
    appendCounts(row, cost.counts);
    for (const ExtraColumn& extra : extraColumns) row.push_back(extra.sites[id]);
    row.push_back(siteVerdictOf(site, cost));
    table.rows.push_back(std::move(row));
    for (const CallReport& way : calls[id]) table.rows.push_back(callRowOf(trace, site, way, extraColumns.size()));
    const std::string& note = analysis.optimisations[id].note;
    if (note.empty()) continue;
    Row compiled{"", "", "  as compiled", ""};
    appendCounts(compiled, analysis.compiledCountsAt(id));
    compiled.resize(compiled.size() + extraColumns.size());
    compiled.push_back(note);
    table.rows.push_back(std::move(compiled));
  }

  const auto addTotal = [&](const char* label, const Totals& totals, const std::string ExtraColumn::* cell) {
    Row row{"", "", label, ""};
    appendCounts(row, totals.all());
    for (const ExtraColumn& extra : extraColumns) row.push_back(extra.*cell);
    table.rows.push_back(std::move(row));
  };
  const Totals& compiled = analysis.compiled.report.totals;
  const bool differ = compiled != report.totals;
  if (differ || trace.sites.size() > 1) addTotal("total as written", report.totals, &ExtraColumn::writtenTotal);
  if (differ) addTotal("total as compiled (estimate)", compiled, &ExtraColumn::compiledTotal);
  return table;
}

ExtraColumn columnOf(std::string heading, const Replay& replay, double Comparison::* value) {
  const auto total = [&](const Comparison& sum) { return replay.whole ? measuredNumber(sum.*value) : "-"; };
  ExtraColumn column{.heading = std::move(heading),
                     .writtenTotal = total(replay.written.total),
                     .compiledTotal = total(replay.compiled.total)};
  for (const auto& site : replay.written.sites)
    column.sites.push_back(site ? measuredNumber(site->cycles.*value) : "-");
  return column;
}

void printSiteNotes(std::ostream& stream, const Analysis& analysis, const Replay& replay) {
  const auto& [trace, report] = analysis.written;
  for (SiteId id = 0; id < replay.written.sites.size(); ++id) {
    const auto& timing = replay.written.sites[id];
    const auto note = [&](const std::string& text) {
      stream << fmt::format("  {}: {}: {}\n", placeOf(trace.sources, trace.sites[id].location),
                            nameOf(trace.sites[id].op), text);
    };
    if (!timing) {
      note(fmt::format("Not run: {}.", timing.error()));
      continue;
    }
    if (replay.written.sites.size() > 1 && timing->cycles.agreement() != Agreement::Agrees)
      note(verdictOf(timing->cycles));
    const Comparison compiled = replay.compiledAt(id);
    if (analysis.compiledCountsAt(id) != report.sites[id].counts && compiled.requests > 0) {
      note(fmt::format("As compiled, {} cycles predicted and {} measured.", compiled.predicted,
                       measuredNumber(compiled.measured)));
    }
    const std::optional<double> latency = report.sites[id].latency;
    if (latency && timing->latency &&
        (*latency > 0 || replay.written.sites.size() == 1 || !latencyAgrees(0, *timing->latency))) {
      note(latencySentence(*latency, timing->latency));
    }
  }
}

}  // namespace

void printReport(std::ostream& stream, const Analysis& analysis, std::span<const ExtraColumn> extraColumns) {
  if (!analysis.leading().hasCounts()) return;
  if (analysis.isExact()) {
    printInstructionReport(stream, analysis, nullptr);
    return;
  }
  const auto& [trace, report] = analysis.written;
  stream << verdictOf(analysis.written, analysis.compiled.report.totals.all()) << '\n';
  if (trace.sites.empty()) return;
  stream << launchLine(analysis) << "\n\n";
  siteTable(analysis, extraColumns).print(stream);
  for (const std::size_t id : rowsToExplain(report.sites)) {
    const RequestId worst = *report.sites[id].worst;
    printCause(stream, trace, worst, chainOf(trace.sources, trace.locationOf(worst)));
  }
  if (analysis.outline.form != Form::Expression)
    stream << '\n' << occupancySentence(trace.launch, report.occupancy) << '\n';
}

void printMeasuredReport(std::ostream& stream, const Analysis& analysis, const Replay& replay) {
  if (analysis.isExact()) {
    printInstructionReport(stream, analysis, &replay);
  } else {
    printReport(
        stream, analysis,
        {{columnOf("measured", replay, &Comparison::measured), columnOf("spread", replay, &Comparison::spread)}});
    stream << '\n' << replaySentence(replay) << '\n';
    printSiteNotes(stream, analysis, replay);
  }
  stream << replayCaveat << '\n';
  if (std::ranges::any_of(analysis.leading().trace.sites, &Site::estimate)) stream << estimateCaveat << '\n';
  if (replay.lacksSources) stream << sourcelessCaveat << '\n';
}

}  // namespace bankscope::cli
