#include "cli/instruction_report.h"

#include <algorithm>
#include <map>
#include <ostream>

#include <fmt/format.h>

#include "analysis/instruction_calls.h"
#include "analysis/summary.h"
#include "cli/diagnostics.h"
#include "cli/report_parts.h"
#include "io/terminal_text.h"
#include "replay/wording.h"
#include "trace/numbers.h"

namespace bankscope::cli {
namespace {

using Chains = std::vector<std::vector<Location>>;

/// "LDS.128" for "@P0 LDS.128 R4, [R2]".
std::string_view opcodeOf(std::string_view text) {
  if (text.starts_with('@')) text.remove_prefix(text.find(' ') + 1);
  return text.substr(0, text.find(' '));
}

std::string timesText(std::string_view opcode, std::size_t count) {
  return count == 1 ? std::string(opcode) : fmt::format("{} × {}", opcode, count);
}

std::string shortLineOf(const Sources& sources, const Location& location) {
  // Machine code names its files by their whole paths, which would crowd out the counts.
  const std::string cell = location.file ? lineCellOf(sources, location) : "-";
  return cell.substr(cell.rfind('/') + 1);
}

/// "12", or "4 from 12" for a line of a function that the kernel calls on line 12.
std::string ownLineOf(const Sources& sources, std::span<const Location> chain) {
  return shortLineOf(sources, chain.front()) + (chain.size() > 1 ? " from " + shortLineOf(sources, chain.back()) : "");
}

/// An unrolled loop makes hundreds of instructions from one line. So a row of the table stands for all of one line,
/// call, opcode and array.
std::vector<std::vector<SiteId>> instructionRowsOf(const Trace& trace, const Chains& chains) {
  using Key = std::tuple<std::optional<FileId>, int, std::optional<FileId>, int, std::string_view, std::string_view>;
  std::map<Key, std::vector<SiteId>> alike;
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    const Site& site = trace.sites[id];
    const Location& own = chains[id].front();
    const Location& call = chains[id].back();
    alike[{call.file, call.line, own.file, own.line, opcodeOf(site.text), trace.arrayNameOf(site)}].push_back(id);
  }
  std::vector<std::vector<SiteId>> rows;
  rows.reserve(alike.size());
  for (auto& [key, sites] : alike) rows.push_back(std::move(sites));
  return rows;
}

/// Adds a row's instructions up, as if they were one.
std::pair<Site, SiteReport> sumOf(const Reading& reading, std::span<const SiteId> row) {
  Site site{};
  SiteReport sum;
  for (const SiteId id : row) {
    const Site& part = reading.trace.sites[id];
    site.assumed |= part.assumed;
    site.estimate |= part.estimate;
    site.isDataDependent |= part.isDataDependent;
    site.faulty |= part.faulty;
    site.unknownRequests += part.unknownRequests;
    const SiteReport& cost = reading.report.sites[id];
    sum.counts += cost.counts;
    sum.ways = std::max(sum.ways, cost.ways);
    if (cost.worst && (!sum.worst || reading.costOf(*cost.worst).isWorseThan(reading.costOf(*sum.worst))))
      sum.worst = cost.worst;
  }
  return {site, sum};
}

/// There is no sum if an instruction that has requests was not run.
std::optional<Comparison> measuredSumOf(const Reading& reading, const Replay& replay, std::span<const SiteId> row) {
  Comparison sum;
  for (const SiteId id : row) {
    const auto& timing = replay.compiled.sites[id];
    if (!timing && reading.report.sites[id].counts.requests > 0) return std::nullopt;
    if (timing) sum += timing->cycles;
  }
  return sum.requests > 0 ? std::optional(sum) : std::nullopt;
}

void appendMeasured(Row& row, const std::optional<Comparison>& cycles) {
  row.push_back(cycles ? measuredNumber(cycles->measured) : "-");
  row.push_back(cycles ? measuredNumber(cycles->spread) : "-");
}

/// Returns what each row costs.
std::vector<SiteReport> printInstructionTable(std::ostream& stream, const Analysis& analysis, const Chains& chains,
                                              const Replay* replay) {
  const auto& [trace, report] = analysis.compiled;
  constexpr auto left = io::Table::Align::Left;
  io::Table table{.columns = {{"line"},
                              {"op", left},
                              {"instructions", left},
                              {"array", left},
                              {"requests"},
                              {"wavefronts"},
                              {"conflicts"},
                              {"cycles"}}};
  if (replay != nullptr) table.columns.insert(table.columns.end(), {{"measured"}, {"spread"}});
  table.columns.push_back({"verdict", left});
  std::vector<SiteReport> costs;
  for (const std::vector<SiteId>& sites : instructionRowsOf(trace, chains)) {
    const Site& first = trace.sites[sites.front()];
    const auto [site, cost] = sumOf(analysis.compiled, sites);
    Row& row = table.rows.emplace_back(Row{ownLineOf(trace.sources, chains[sites.front()]),
                                           std::string(nameOf(first.op)), timesText(opcodeOf(first.text), sites.size()),
                                           std::string(trace.arrayNameOf(first))});
    appendCounts(row, cost.counts);
    if (replay != nullptr) appendMeasured(row, measuredSumOf(analysis.compiled, *replay, sites));
    row.push_back(siteVerdictOf(site, cost));
    costs.push_back(cost);
  }
  const auto addTotal = [&](const char* label, ReadingKind kind) {
    Row& row = table.rows.emplace_back(Row{"", "", label, ""});
    appendCounts(row, analysis.reading(kind).report.totals.all());
    if (replay != nullptr) appendMeasured(row, replay->whole ? std::optional(replay->of(kind).total) : std::nullopt);
  };
  const bool differ = analysis.hasWritten() && analysis.written.report.totals != report.totals;
  if (differ || costs.size() > 1) addTotal("total as compiled", ReadingKind::Compiled);
  if (differ) addTotal("total as written", ReadingKind::Written);
  table.print(stream);
  return costs;
}

/// Names the lines whose wavefronts the compiler changed most.
void printDifferences(std::ostream& stream, const Analysis& analysis) {
  struct Difference {
    Location line;
    OpGroup group = OpGroup::Load;
    std::int64_t written = 0;
    std::int64_t compiled = 0;
  };
  const auto& [trace, report] = analysis.written;
  std::map<std::pair<Location, OpGroup>, Difference> lines;
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    const Site& site = trace.sites[id];
    const Difference none{{.file = site.location.file, .line = site.location.line}, groupOf(site.op)};
    Difference& line = lines.try_emplace({none.line, none.group}, none).first->second;
    line.written += report.sites[id].counts.wavefronts;
    line.compiled += analysis.compiledCountsAt(id).wavefronts;
  }
  std::vector<Difference> changed;
  for (const auto& [key, line] : lines) {
    if (line.written != line.compiled) changed.push_back(line);
  }
  constexpr std::size_t mostListed = 8;
  std::ranges::stable_sort(changed, {}, [](const Difference& each) { return -std::abs(each.written - each.compiled); });
  changed.resize(std::min(changed.size(), mostListed));
  if (!changed.empty()) stream << "\nWhere the compiler changed the count most:\n";
  for (const Difference& each : changed) {
    const std::string compiled = each.compiled > 0 ? fmt::format("and {} as compiled", grouped(each.compiled))
                                                   : "and were dropped, or merged into another line's";
    stream << fmt::format("  {}: {}s take {} as written, {}\n", placeOf(trace.sources, each.line), nameOf(each.group),
                          counted(each.written, "wavefront"), compiled);
  }
}

void printUncosted(std::ostream& stream, const Trace& trace) {
  std::map<std::pair<Location, std::string_view>, std::pair<std::size_t, std::int64_t>> kinds;
  for (const UncostedInstruction& each : trace.uncosted) {
    const Location own = trace.sources.inOwnCode(each.location);
    auto& [instructions, times] = kinds[{Location{.file = own.file, .line = own.line}, opcodeOf(each.text)}];
    ++instructions;
    times += each.times;
  }
  if (!kinds.empty()) stream << "\nThese reach shared memory in other ways, and are in no count:\n";
  for (const auto& [kind, sums] : kinds) {
    stream << fmt::format("  {}: {}, issued {}\n", placeOf(trace.sources, kind.first),
                          timesText(kind.second, sums.first), counted(sums.second, "time"));
  }
}

void printReplayNotes(std::ostream& stream, const Reading& compiled, const Replay& replay) {
  for (SiteId id = 0; id < compiled.trace.sites.size(); ++id) {
    const Site& site = compiled.trace.sites[id];
    const auto& timing = replay.compiled.sites[id];
    if (timing ? timing->cycles.agreement() != Agreement::Differs : compiled.report.sites[id].uses.empty()) continue;
    stream << fmt::format("  {}: {} at {:#06x}: {}\n",
                          placeOf(compiled.trace.sources, compiled.trace.sources.inOwnCode(site.location)), site.text,
                          site.pc.value_or(0),
                          timing ? verdictOf(timing->cycles) : fmt::format("Not run: {}.", timing.error()));
  }
}

}  // namespace

void printInstructionReport(std::ostream& stream, const Analysis& analysis, const Replay* replay) {
  const auto& [trace, report] = analysis.compiled;
  const Launch& launch = trace.launch;
  stream << verdictOf(analysis.compiled) << '\n'
         << fmt::format("Counted for {} block of {} threads{}{} on {}, in machine code{}{} (evidence: {}).\n",
                        launch.isBlockGuessed ? "a guessed" : "one", shapeText(launch.block),
                        launch.kernel.empty() ? "" : " of ", io::printable(launch.kernel),
                        smName(launch.arch.capability), trace.compiler.empty() ? "" : " from ",
                        io::printable(trace.compiler), nameOf(report.evidence));
  const Chains chains = chainsOfInstructions(analysis.written, analysis.compiled, analysis.siteMap);
  std::vector<SiteReport> rows;
  if (!trace.sites.empty()) rows = printInstructionTable(stream << '\n', analysis, chains, replay);
  printDifferences(stream, analysis);
  printUncosted(stream, trace);
  for (const std::size_t row : rowsToExplain(rows)) {
    const RequestId worst = *rows[row].worst;
    printCause(stream, trace, worst, chains[trace.requests[worst].site]);
  }
  if (analysis.outline.form != Form::Expression) stream << '\n' << occupancySentence(launch, report.occupancy) << '\n';
  if (replay == nullptr) return;
  stream << '\n' << replaySentence(*replay) << '\n';
  printReplayNotes(stream, analysis.compiled, *replay);
}

}  // namespace bankscope::cli
