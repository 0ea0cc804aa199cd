#include "analysis/timeline/wording.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/explain/explain.h"
#include "analysis/member_array.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

std::string withCapital(std::string text) {
  if (!text.empty()) text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text;
}

/// A file's folders would crowd out the rest of a headline.
std::string shortLineName(const Sources& sources, const Location& location) {
  // Where the script includes files of its own, any of them may be the one in sight.
  const bool isAlone =
      std::ranges::all_of(sources.includes(), [](const SourceFile* each) { return each->text.empty(); });
  if (!location.file || (sources.isScript(location.file) && isAlone)) return lineNameOf(sources, location);
  const std::string_view path = sources.fileNameOf(location);
  return fmt::format("line {} of {}", location.line, path.substr(path.find_last_of("/\\") + 1));
}

std::string nameOfLine(const Timeline& timeline, const TimelineLine& line) {
  const std::optional<std::uint32_t> pc = timeline.trace().siteOf(line.worst).pc;
  if (!line.location.file && pc) return fmt::format("instruction {:#06x}", *pc);
  return shortLineName(timeline.trace().sources, line.location);
}

/// The outermost comes first.
std::vector<const Iteration*> iterationsAround(const Trace& trace, OptionalId innermost) {
  std::vector<const Iteration*> all;
  for (auto id = innermost.get(); id; id = trace.iterations[*id].outer) all.insert(all.begin(), &trace.iterations[*id]);
  return all;
}

std::string valuesText(const Trace& trace, std::span<const Iteration* const> iterations) {
  std::vector<std::string> values;
  for (const Iteration* each : iterations)
    values.push_back(fmt::format("{} = {}", trace.loopVariables[each->variable], each->value));
  return fmt::to_string(fmt::join(values, ", "));
}

std::string valuesAt(const Timeline& timeline, RequestId request) {
  if (&timeline.loops() == &timeline.trace()) return loopValuesOf(timeline.trace(), request);
  const OptionalId iteration = timeline.columns()[timeline.columnOf(request)].iteration;
  return valuesText(timeline.loops(), iterationsAround(timeline.loops(), iteration));
}

std::string withLead(std::string_view lead, const std::string& text) {
  return text.empty() ? "" : std::string(lead) + text;
}

/// A race between warps comes first, then any other error, and then a race within a warp.
const Diagnostic* worstBugOf(const Reading& reading, bool racesOnly) {
  const auto rankOf = [&](const Diagnostic& each) {
    if (each.code == DiagnosticCode::Race) return 3;
    if (!racesOnly && outcomeOf(each) == Outcome::AtFault) return 2;
    return each.code == DiagnosticCode::WarpRace ? 1 : 0;
  };
  const auto worst = std::ranges::max_element(reading.report.diagnostics, {}, rankOf);
  return worst != reading.report.diagnostics.end() && rankOf(*worst) > 0 ? &*worst : nullptr;
}

/// Of several races, this gives the one that is drawn first.
const Diagnostic* leadingBugOf(const Timeline& timeline) {
  const Diagnostic* bug = worstBugOf(timeline.judged(), false);
  if (bug == nullptr || !isRaceDiagnostic(*bug) || timeline.races().empty()) return bug;
  const std::vector<Diagnostic>& all = timeline.judged().report.diagnostics;
  const auto drawn = std::ranges::find(all, timeline.races().front().message, &Diagnostic::message);
  return drawn != all.end() && drawn->code == bug->code ? &*drawn : bug;
}

std::string bugTitleOf(const Reading& reading, const Diagnostic& bug) {
  std::string_view kind = "Error";
  if (isRaceDiagnostic(bug)) kind = bug.code == DiagnosticCode::Race ? "Race" : "Race within a warp";
  const Sources& sources = reading.trace.sources;
  const Location at = sources.inOwnCode(bug.location);
  return fmt::format("{}{}", kind, at.file ? " on " + shortLineName(sources, at) : "");
}

/// The line with the most conflicts comes first.
std::vector<const TimelineLine*> linesWithConflicts(const Timeline& timeline) {
  std::vector<const TimelineLine*> lines;
  for (const TimelineLine& line : timeline.lines()) {
    if (line.counts.conflicts > 0) lines.push_back(&line);
  }
  std::ranges::stable_sort(lines, std::greater(), [](const TimelineLine* line) { return line->counts.conflicts; });
  return lines;
}

/// "line 16", "lines 16 and 17", "line 16 and 2 others"
std::string nameOfLines(const Timeline& timeline, std::span<const TimelineLine* const> lines) {
  const Location& first = lines.front()->location;
  const Location& last = lines.back()->location;
  if (lines.size() == 2 && timeline.trace().sources.isScript(first.file) && first.file == last.file)
    return fmt::format("lines {} and {}", std::min(first.line, last.line),
                       shortLineName(timeline.trace().sources, std::max(first, last)).substr(5));
  return nameOfLine(timeline, *lines.front()) +
         (lines.size() > 1 ? " and " + counted(std::ssize(lines) - 1, "other") : "");
}

std::string conflictSentenceOf(const Timeline& timeline, std::span<const TimelineLine* const> lines) {
  const std::int64_t all = timeline.reading().report.totals.all().conflicts;
  const TimelineLine& first = *lines.front();
  std::string share = fmt::format("{} of the {} conflicts", grouped(first.counts.conflicts), grouped(all));
  if (lines.size() == 1) share = all == 1 ? "the one conflict" : fmt::format("all {} conflicts", grouped(all));
  std::string sentence = fmt::format(
      "{} makes {}. Its worst request is {}{}.", withCapital(nameOfLine(timeline, first)), share,
      badgeFor(timeline.reading().costOf(first.worst).ways), withLead(", at ", valuesAt(timeline, first.worst)));
  if (lines.size() == 1) return sentence;
  const std::int64_t second = lines[1]->counts.conflicts;
  sentence += fmt::format(" {} makes {}", withCapital(nameOfLine(timeline, *lines[1])), grouped(second));
  if (lines.size() == 2) return sentence + ".";
  const std::string rest =
      lines.size() == 3 ? nameOfLine(timeline, *lines[2]) : fmt::format("{} other lines", lines.size() - 2);
  return sentence + fmt::format(", and {} {}.", rest + (lines.size() == 3 ? " makes" : " make"),
                                grouped(all - first.counts.conflicts - second));
}

/// "warp 1", "warps 0 to 7", "5 warps"
std::string warpsText(WarpMask warps) {
  const int first = std::countr_zero(warps);
  const int last = std::bit_width(warps) - 1;
  const int count = std::popcount(warps);
  if (count == 1) return fmt::format("warp {}", first);
  if (count == 2) return fmt::format("warps {} and {}", first, last);
  return count == last - first + 1 ? fmt::format("warps {} to {}", first, last) : fmt::format("{} warps", count);
}

}  // namespace

std::string raceTitleOf(const Reading& reading) {
  const Diagnostic* race = worstBugOf(reading, true);
  return race != nullptr ? bugTitleOf(reading, *race) : "";
}

std::string timelineTitleOf(const Timeline& timeline) {
  const Report& report = timeline.reading().report;
  const Counts total = report.totals.all();
  const std::string wavefronts = counted(total.wavefronts, "wavefront");
  const std::vector<const TimelineLine*> lines = linesWithConflicts(timeline);
  const Diagnostic* bug = leadingBugOf(timeline);
  std::string title;
  if (!lines.empty()) {
    title = fmt::format("{} where {} would do{}", wavefronts, grouped(freeWavefrontsOf(report)),
                        report.complete ? "" : " (not complete)");
    if (bug == nullptr) {
      title = fmt::format("Conflicts {} {}: {}", lines.front()->location.file ? "on" : "at",
                          nameOfLines(timeline, lines), title);
    }
  } else if (report.complete) {
    title = fmt::format("No conflicts: {} for {}", wavefronts, counted(total.requests, "request"));
  } else {
    title = fmt::format("Not complete: {} counted so far", wavefronts);
  }
  if (std::ranges::any_of(timeline.trace().sites, &Site::isDataDependent)) title += ", on this data";
  return bug != nullptr ? bugTitleOf(timeline.judged(), *bug) + " · " + title : title;
}

std::string timelineSentenceOf(const Timeline& timeline) {
  if (const Diagnostic* bug = leadingBugOf(timeline)) {
    // A message may start with a name from the script, which must keep its case.
    return (isRaceDiagnostic(*bug) ? withCapital(bug->message) : bug->message) + ".";
  }
  const Trace& trace = timeline.trace();
  const std::vector<const TimelineLine*> lines = linesWithConflicts(timeline);
  std::string sentence = lines.empty() ? "No request here waits for a bank." : conflictSentenceOf(timeline, lines);
  if (trace.isCutShort()) return sentence + " The run stopped at a limit, and the rest is not drawn.";
  if (!timeline.reading().report.complete)
    return sentence + " Some accesses are assumed or missing, so the block may have other conflicts.";
  if (!trace.uncosted.empty()) sentence += " Tensor-core instructions and bulk copies are not drawn.";
  if (!trace.hasAllBarriers) sentence += " The block also waits in ways that are not drawn.";
  return sentence;
}

std::string placeInTimeline(const Timeline& timeline, RequestId request) {
  return fmt::format("warp {}{}", timeline.trace().requests[request].warp, withLead(", ", valuesAt(timeline, request)));
}

std::string accessInTimeline(const Timeline& timeline, RequestId request) {
  const Trace& trace = timeline.trace();
  const Site& site = trace.siteOf(request);
  const Cost& cost = timeline.reading().costOf(request);
  const TimelineLine& line = timeline.lines()[timeline.columns()[timeline.columnOf(request)].line];
  std::string where = nameOfLine(timeline, line);
  if (const Location& own = site.location;
      !site.pc && (own.file != line.location.file || own.line != line.location.line))
    where = fmt::format("{}, called from {}", shortLineName(trace.sources, own), where);
  // An instruction's text and inline PTX are long, and say less than the array's name.
  const bool isSpelled = !site.pc && site.text.size() <= 48;
  std::string what = isSpelled ? site.text : "";
  if (!isSpelled && site.array) what = innermostArrayOf(trace, site, trace.patternOf(request)).name;
  return fmt::format("{}{}, {} · {}{}{}", nameOf(site.op), withLead(" ", what), where,
                     cost.ways > 1 ? badgeFor(cost.ways) + ", " : "", counted(cost.wavefronts, "wavefront"),
                     trace.requests[request].assumed ? " (assumed)" : "");
}

std::vector<std::string> columnLabelsOf(const Timeline& timeline, ColumnId first, ColumnId last) {
  const Trace& loops = timeline.loops();
  const std::vector<const Iteration*> iterations = iterationsAround(loops, timeline.columns()[first].label);
  std::vector<std::string> labels;
  labels.reserve(iterations.size() + 1);
  for (std::size_t skipped = 0; skipped < iterations.size(); ++skipped)
    labels.push_back(valuesText(loops, std::span(iterations).subspan(skipped)));
  if (!labels.empty()) {
    labels.push_back(std::to_string(iterations.back()->value));
    return labels;
  }
  const Location& from = timeline.lines()[timeline.columns()[first].line].location;
  const Location& to = timeline.lines()[timeline.columns()[last].line].location;
  if (!from.file || from.file != to.file) return {};
  if (from.line == to.line) return {fmt::format("line {}", from.line), fmt::format("L{}", from.line)};
  return {fmt::format("lines {}–{}", from.line, to.line), fmt::format("L{}–{}", from.line, to.line)};
}

std::vector<std::string> foldLabelsOf(const Timeline& timeline, const Fold& fold, std::uint32_t round) {
  const std::string rounds = grouped(fold.rounds);
  const std::string shown = fmt::format("round {} of {} alike", grouped(round + 1), rounds);
  std::vector<std::string> labels{shown, rounds + " rounds", "×" + rounds};
  const auto around = [&](std::uint32_t number) {
    return iterationsAround(timeline.loops(), timeline.columns()[fold.first + number * fold.period].iteration);
  };
  const std::vector<const Iteration*> first = around(0);
  const std::vector<const Iteration*> second = around(1);
  const std::vector<const Iteration*> last = around(fold.rounds - 1);
  const auto [from, to] = std::ranges::mismatch(first, last);
  // The rounds have a range only if one variable counts them all.
  if (from != first.end() && to != last.end() && (*from)->variable == (*to)->variable &&
      std::ranges::mismatch(first, second).in1 == from) {
    labels.insert(labels.begin(),
                  fmt::format("{}, for {} = {} to {}", shown, timeline.loops().loopVariables[(*from)->variable],
                              (*from)->value, (*to)->value));
  }
  return labels;
}

std::vector<std::string> barrierLabelsOf(const Timeline& timeline, const TimelineRace& race) {
  const std::string barrier = race.needsBlockBarrier ? "__syncthreads()" : "__syncwarp()";
  if (!race.barrierAfter) return {barrier + " goes here", barrier};
  return {fmt::format("{} goes here, after {}", barrier, shortLineName(timeline.trace().sources, *race.barrierAfter)),
          barrier + " goes here", barrier};
}

std::string intervalNameOf(const Timeline& timeline, ColumnId column) {
  const auto [first, end] = timeline.intervalAround(column);
  const std::vector<TimelineColumn>& columns = timeline.columns();
  const bool isFirst = columns[first].interval == 0;
  if (isFirst && end == columns.size()) return "in the whole block";
  std::string name = isFirst ? "before the first barrier" : "after barrier " + grouped(columns[first].interval);
  if (columns[first].label != columns[end - 1].label) return name;
  return name +
         withLead(", at ", valuesText(timeline.loops(), iterationsAround(timeline.loops(), columns[first].label)));
}

std::string storesSentenceOf(const Timeline& timeline, const StoresRead& read) {
  if (read.stores.empty()) return "No store in this picture writes what this load reads.";
  WarpMask warps = 0;
  std::set<std::uint32_t> lines;
  std::set<std::string> values;
  for (const RequestId store : read.stores) {
    warps |= WarpMask{1} << timeline.trace().requests[store].warp;
    lines.insert(timeline.columns()[timeline.columnOf(store)].line);
    values.insert(valuesAt(timeline, store));
  }
  const TimelineLine& line = timeline.lines()[*lines.begin()];
  const std::string where = lines.size() == 1 ? nameOfLine(timeline, line) : fmt::format("{} lines", lines.size());
  return fmt::format("This load {} what {} stored{}{}{}.", read.isCertain ? "reads" : "may read", warpsText(warps),
                     line.location.file ? " on " + where : "",
                     values.size() == 1 ? withLead(", at ", *values.begin()) : "",
                     read.readsOtherBytes ? ", and bytes that no store here writes" : "");
}

}  // namespace bankscope
