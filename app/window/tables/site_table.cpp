#include "window/tables/site_table.h"

#include <QFileInfo>
#include <algorithm>
#include <limits>
#include <set>

#include "analysis/calls.h"
#include "analysis/summary.h"
#include "replay/wording.h"
#include "trace/numbers.h"
#include "window/chosen_access.h"
#include "window/chrome/widgets.h"
#include "window/compiling/compile_status.h"
#include "window/measuring/measuring.h"
#include "window/problems.h"
#include "window/site_verdict.h"
#include "window/tables/row_table.h"

namespace bankscope {
namespace {

/// If the script lacks a constant or template arguments, an array's size may depend on them, and its bytes are then
/// missing from the total.
bool knowsSharedBytes(const Analysis& analysis) {
  using enum MissingOutline::Kind;
  if (analysis.isExact()) return true;
  return !analysis.written.trace.requests.empty() &&
         std::ranges::none_of(analysis.outline.missing, [](const MissingOutline& missing) {
           return missing.kind == Constant || missing.kind == TemplateArguments;
         });
}

/// Converts between an index into `Trace::uncosted` and a row's id, either way. The ids from 0 up are those of
/// accesses, and after them those of calls: the number of accesses plus the index of the call's costliest one.
int uncostedId(int index) { return -1 - index; }

QString countsText(const Counts& counts) {
  return qtText(counted(counts.requests, "request") + ", " + counted(counts.wavefronts, "wavefront") + ", " +
                counted(counts.conflicts, "conflict") + ", " + counted(counts.cycles, "cycle"));
}

bool differsAsCompiled(const Analysis& analysis) {
  const std::vector<SiteReport>& sites = analysis.written.report.sites;
  for (SiteId id = 0; id < sites.size(); ++id) {
    std::int64_t written = sites[id].counts.wavefronts;
    if (const std::span<const SiteId> compiled = analysis.siteMap.compiledFrom(id);
        analysis.isExact() && !compiled.empty()) {
      // Machine code tells only the line, so the like accesses of a line are compared together.
      if (analysis.siteMap.ownerOf(compiled.front()) != id) continue;
      for (const SiteId other : analysis.siteMap.originsOf(compiled.front()).subspan(1))
        written += sites[other].counts.wavefronts;
    }
    if (analysis.compiledCountsAt(id).wavefronts != written) return true;
  }
  // Machine code may also have accesses that belong to no site of the source.
  return analysis.compiled.report.totals.all().wavefronts != analysis.written.report.totals.all().wavefronts;
}

/// "4,096 shared bytes · 96 registers · 2 blocks an SM". It must fit one line, or the fixes would move when the
/// registers become known.
QString occupancyLine(const Reading& reading) {
  const Launch& launch = reading.trace.launch;
  const std::string registers = launch.registers ? counted(*launch.registers, "register") + " · " : "";
  return qtText(counted(launch.sharedBytes(), "shared byte") + " · " + registers +
                counted(reading.report.occupancy.blocks, "block") +
                (launch.registers ? " an SM" : " a multiprocessor"));
}

/// "12" in the script, and "tile.cuh:12" in another file.
QString lineLabelOf(const Sources& sources, const Location& place) {
  if (!place.file || place.line == 0) return {};
  const QString file =
      sources.isScript(place.file) ? "" : QFileInfo(qtText(sources.fileNameOf(place))).fileName() + ':';
  return file + QString::number(place.line);
}

using Timed = tl::expected<Comparison, std::string>;

/// Adds up those that ran. If none did, the error is that of the first.
void addTimed(std::optional<Timed>& sum, const Timed& part) {
  if (!sum || (!*sum && part)) {
    sum = part;
  } else if (part) {
    **sum += *part;
  }
}

/// Returns the measured cycles of each access. A replay has them by site, so those of a call are summed from its
/// requests.
std::vector<Timed> timingsOfAccesses(const Measuring& measuring, const Replay& replay) {
  const Session& session = measuring.session();
  const auto& [trace, report] = session.reading();
  const Accesses& accesses = session.accesses();
  const auto& sites = replay.of(session.readingKind()).sites;
  std::vector<std::optional<Timed>> sums(accesses.all().size());
  std::map<std::pair<int, PatternId>, std::int64_t> uses;
  for (std::size_t index = 0; index < sums.size(); ++index) {
    for (const SiteId site : accesses.all()[index].sites) {
      if (!accesses.all()[index].sharesSite || !sites[site])
        addTimed(sums[index], sites[site].map([](const SiteTiming& each) { return each.cycles; }));
    }
  }
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    const TracedRequest& request = trace.requests[id];
    if (accesses.of(request.site).sharesSite && sites[request.site])
      ++uses[{accesses.indexOf(trace, request.site, id), request.pattern}];
  }
  const ReplayPlan& plan = measuring.plan();
  const Measurement& measurement = *measurementOf(plan, measuring.measurements());
  for (const auto& [use, times] : uses) {
    const Request& pattern = trace.patterns[use.second];
    const TimingResult& timing = timingOf(plan, measurement, *plan.indexOf(pattern));
    addTimed(sums[use.first], compare(pattern, report.costs[use.second], *timing, times));
  }
  std::vector<Timed> timings(sums.size());
  std::ranges::transform(sums, timings.begin(), [](const std::optional<Timed>& sum) { return *sum; });
  return timings;
}

/// Builds a row for each access of one reading, and one above the accesses of a call that has several. As written, a
/// column gives the wavefronts as compiled if some site differs in them. As compiled, a column gives the bytes, since
/// one access may be compiled to several widths.
class SiteRows {
 public:
  SiteRows(const Measuring& measuring, const std::optional<Replay>& replay)
      : session_(measuring.session()),
        analysis_(*session_.analysis()),
        kind_(session_.readingKind()),
        reading_(session_.reading()),
        accesses_(session_.accesses().all()),
        name_(isWritten() ? "as written" : "as compiled"),
        replay_(replay),
        theme_(session_.theme()),
        withCompiled_(isWritten() && differsAsCompiled(analysis_)),
        hidesCompiled_(session_.isExactStale()),
        hidesAll_(hidesCompiled_ && (!isWritten() || session_.isMachineCodeFile())),
        withLines_(!analysis_.outline.expression &&
                   std::ranges::any_of(accesses_, [](const Access& each) { return each.chain.back().line > 0; })) {
    if (isWritten()) compiled_ = compiledCountsOf(analysis_, session_.accesses());
    if (replay_) timings_ = timingsOfAccesses(measuring, *replay_);
  }

  std::vector<TableColumn> columns() const {
    std::vector<TableColumn> all{
        {"site", "In the order of the source", Qt::AlignLeft, true},
        {.heading = "requests", .tooltip = "Warp-wide instructions, " + name_, .isOptional = true},
        {"wavefronts", "Passes over the banks, predicted " + name_},
        {"conflicts", "Wavefronts beyond the first of their phase, predicted " + name_}};
    if (!isWritten()) {
      all.insert(all.begin() + 1,
                 {.heading = "bytes", .tooltip = "What each lane loads or stores in one request", .isOptional = true});
    }
    if (withCompiled_)
      all.push_back({"compiled", analysis_.isExact()
                                     ? "Wavefronts as compiled, from the machine code"
                                     : "Wavefronts as compiled: an estimate of what the optimiser leaves"});
    if (replay_) {
      all.push_back(
          {replay_->provenance.recorded ? "recorded" : "measured",
           "Cycles " + name_ + ", " + qtText(provenanceOf(replay_->provenance)) + ". " + qtText(replayCaveat)});
    }
    if (withLines_) {
      all.push_back({.heading = "line",
                     .tooltip = "Where the access stands, or the call that leads to it",
                     .alignment = Qt::AlignLeft,
                     .isOptional = true,
                     .isMargin = true});
    }
    return all;
  }

  std::vector<TableRow> accessRows() const {
    std::vector<TableRow> rows;
    for (int first = 0, end = 0; first < std::ssize(accesses_); first = end) {
      const auto isOfSameCall = [&](const Access& other) {
        return accesses_[first].isCalled() && other.isCalled() &&
               isSamePlace(other.chain.back(), accesses_[first].chain.back());
      };
      end = first + 1;
      while (end < std::ssize(accesses_) && isOfSameCall(accesses_[end])) ++end;
      if (end - first > 1) rows.push_back(callRowOf(first, end));
      for (int index = first; index < end; ++index) rows.push_back(rowOf(index, end - first > 1));
    }
    return rows;
  }

  /// Makes a row for each opcode that is seen and not costed. Its id is `uncostedId` of its first instruction.
  std::vector<TableRow> uncostedRows() const {
    std::vector<TableRow> rows;
    std::set<std::string_view> listed;
    for (int index = 0; index < std::ssize(reading_.trace.uncosted); ++index) {
      const std::string_view opcode = opcodeOf(reading_.trace.uncosted[index].text);
      const std::string_view family = opcode.substr(0, opcode.find('.'));
      if (!listed.insert(family).second) continue;
      TableRow& row = rows.emplace_back(TableRow{uncostedId(index)});
      row.cells.assign(columns().size(), blankCell("–", theme_.muted));
      row.cells.front() = {qtText(family) + ", not costed", std::numeric_limits<double>::max(), theme_.muted, true};
      row.tooltip = qtText(family) + " reaches shared memory by a way for which no rule is known. It is in no count.";
    }
    return rows;
  }

  TableRow totals() const {
    const Report& report = reading_.report;
    const bool restsOnData = std::ranges::any_of(reading_.trace.sites, &Site::isDataDependent);
    const char* whole = restsOnData ? "one block, on this data" : "one block";
    TableRow row = rowFor({report.complete ? whole : "not complete"}, report.totals.all(), certaintyOf(reading_));
    if (isWritten()) {
      addCompiled(row, report.totals.all(), analysis_.compiled.report.totals.all(), certaintyOf(reading_));
    } else {
      row.cells.insert(row.cells.begin() + 1, blankCell("", theme_.muted));
    }
    if (replay_ && replay_->whole) addMeasured(row, replay_->of(kind_).total, replay_->compiled.total);
    if (replay_ && !replay_->whole) addMeasured(row, tl::make_unexpected("not every site was run"), {});
    if (withLines_) row.cells.push_back(blankCell("", theme_.muted));
    return row;
  }

 private:
  bool isWritten() const { return kind_ == ReadingKind::Written; }
  const Sources& sources() const { return reading_.trace.sources; }

  /// The call's source, or its line if that is not at hand.
  QString callNameOf(const Location& call) const {
    const QString text = qtText(callTextOf(sources(), call));
    return text.isEmpty() ? "the call on " + placeName(reading_.trace, call) : text;
  }

  /// Names an access by the text that holds its address.
  QString codeOf(const Access& access, bool isNested) const {
    if (access.isCalled() && !isNested) return callNameOf(access.chain.back());
    const bool isAssembly = isInlineAssembly(access.whole.text);
    if (access.chain.size() > 2 && isAssembly) return callNameOf(access.chain[1]);
    const QString array = qtText(reading_.trace.arrayNameOf(access.whole));
    const QString own = isAssembly && !array.isEmpty() ? array + " (inline PTX)" : qtText(access.whole.text);
    return access.chain.size() > 2 ? own + " in " + callNameOf(access.chain[1]) : own;
  }

  void addLine(TableRow& row, const Location& place, int index) const {
    if (withLines_) row.cells.push_back({lineLabelOf(sources(), place), index, theme_.muted});
  }

  QString placesOf(const Access& access) const {
    QString text = withPlace(reading_.trace, access.chain.front(),
                             qtText(nameOf(access.whole.op)) + ' ' + qtText(access.whole.text));
    const auto addCall = [&](const Location& call) {
      if (call.file) text += "\nCalled from " + placeName(reading_.trace, call) + ": " + callNameOf(call);
    };
    if (access.chain.size() > 2) addCall(access.chain[1]);
    if (access.isCalled()) addCall(access.chain.back());
    return text;
  }

  TableRow rowOf(int index, bool isNested) const {
    const Access& access = accesses_[index];
    const Site& site = access.whole;
    const SiteId id = access.sites.front();
    const QString name =
        (isNested ? "   " : "") + qtText(nameOf(site.op)).leftJustified(5) + ' ' + codeOf(access, isNested);
    TableRow row = rowFor({.text = name, .number = index, .code = true}, access.report.counts, certaintyOf(site));
    row.id = index;
    row.isNested = isNested;
    if (!hidesAll_) row.tooltip.prepend(qtText(siteVerdictOf(site, access.report)) + '\n');
    row.tooltip.prepend(placesOf(access) + '\n');
    if (isWritten()) {
      addCompiled(row, access.report.counts, compiled_[index], certaintyOf(site));
      explainSharedCount(row, id);
    } else {
      row.cells.insert(row.cells.begin() + 1, countCell(site.bytes, "", theme_.muted));
    }
    if (replay_) {
      addMeasured(row, timings_[index],
                  isWritten() && !access.sharesSite ? std::optional(replay_->compiledAt(id)) : std::nullopt);
    }
    if (site.pc) {
      row.tooltip += '\n' + qtText(counted(std::ssize(access.sites), "instruction") + ": ") +
                     qtText(opcodeOf(reading_.trace.sites[id].text)) + ". Double-click to see the machine code.";
    }
    // A nested row names its line only if that is in the file of its call, so that long names do not widen the column.
    const Location& own = access.chain[access.chain.size() > 2 ? 1 : 0];
    const Location nestedAt = sources().isScript(own.file) ? own : Location{};
    addLine(row, isNested ? nestedAt : access.chain.back(), index);
    return row;
  }

  /// Makes the row of a call, with the sum of these accesses.
  TableRow callRowOf(int first, int end) const {
    Counts counts;
    std::optional<Counts> compiled = Counts{};
    Timed timing;
    Certainty certainty = Certainty::Exact;
    int costliest = first;
    for (int index = first; index < end; ++index) {
      const Access& access = accesses_[index];
      counts += access.report.counts;
      certainty = std::max(certainty, certaintyOf(access.whole));
      if (access.report.ways > accesses_[costliest].report.ways) costliest = index;
      if (isWritten() && !compiled_[index]) compiled.reset();
      if (isWritten() && compiled) *compiled += *compiled_[index];
      if (replay_ && timing && access.report.counts.requests > 0)
        timing = timings_[index].map([&](Comparison part) { return part += *timing; });
    }
    const Location& call = accesses_[first].chain.back();
    TableRow row = rowFor({.text = callNameOf(call), .number = first, .code = true}, counts, certainty);
    row.id = static_cast<int>(accesses_.size()) + costliest;
    row.tooltip.prepend(withPlace(reading_.trace, call, callNameOf(call)) + "\nThe sum of the rows under it.\n");
    if (isWritten()) {
      addCompiled(row, counts, compiled, certainty);
    } else {
      row.cells.insert(row.cells.begin() + 1, blankCell("", theme_.muted));
    }
    if (replay_) addMeasured(row, timing, {});
    addLine(row, call, first);
    return row;
  }

  /// Shows "?" for a site of which nothing was analysed, since a count of 0 would look conflict-free.
  TableCell numberCell(std::int64_t count, const Counts& own, Certainty certainty, const QColor& color = {}) const {
    if (hidesAll_) return blankCell("…", theme_.muted);
    if (certainty == Certainty::Partial && own.requests == 0) return blankCell("?", theme_.muted);
    return countCell(count, certaintyMark(certainty), color);
  }

  TableRow rowFor(const TableCell& name, const Counts& counts, Certainty certainty) const {
    return {.cells = {name, numberCell(counts.requests, counts, certainty),
                      numberCell(counts.wavefronts, counts, certainty),
                      numberCell(counts.conflicts, counts, certainty,
                                 counts.conflicts > 0 ? theme_.conflictText : QColor())},
            .tooltip = hidesAll_ ? "" : (isWritten() ? "As written: " : "As compiled: ") + countsText(counts)};
  }

  void addCompiled(TableRow& row, const Counts& written, const std::optional<Counts>& known,
                   Certainty certainty) const {
    if (!known) {
      if (withCompiled_) row.cells.push_back(blankCell("–", theme_.muted));
      row.tooltip += "\nAs compiled, it cannot be told from the function's other calls.";
      return;
    }
    const Counts& compiled = *known;
    if (compiled != written && !hidesCompiled_) row.tooltip += "\nAs compiled: " + countsText(compiled);
    if (!withCompiled_) return;
    if (analysis_.isExact() && !analysis_.compiled.report.complete) certainty = Certainty::Partial;
    const QColor color = compiled.wavefronts == written.wavefronts ? theme_.muted : theme_.neededText;
    row.cells.push_back(hidesCompiled_ ? blankCell("…", theme_.muted)
                                       : numberCell(compiled.wavefronts, written, certainty, color));
  }

  /// Machine code tells only the line, so all its like accesses are counted at the first. A 0 at the others would say
  /// that the optimiser has dropped them.
  void explainSharedCount(TableRow& row, SiteId written) const {
    const SiteMap& map = analysis_.siteMap;
    if (!withCompiled_ || !analysis_.isExact() || map.compiledFrom(written).empty() || !map.ownedBy(written).empty())
      return;
    row.cells.back() = blankCell("↑", theme_.muted);
    row.tooltip = row.tooltip.section("\nAs compiled", 0, 0) +
                  "\nAs compiled, it is counted with the first such access on its line.";
  }

  /// `compiled` is used only as written, where the tooltip gives it beside the timing.
  void addMeasured(TableRow& row, const Timed& timing, const std::optional<Comparison>& compiled) const {
    if (!timing) {
      row.cells.push_back(blankCell("–", theme_.muted));
      row.tooltip += "\nNot measured: " + qtText(timing.error());
      return;
    }
    const QString cycles = qtText(measuredNumber(timing->measured));
    row.cells.push_back({cycles, timing->measured});
    row.tooltip += "\nMeasured cycles: " + cycles + ' ' + name_;
    if (isWritten() && compiled) row.tooltip += ", " + qtText(measuredNumber(compiled->measured)) + " as compiled";
    row.tooltip += ". " + qtText(verdictOf(*timing));
  }

  const Session& session_;
  const Analysis& analysis_;
  ReadingKind kind_;
  const Reading& reading_;
  const std::vector<Access>& accesses_;
  QString name_;
  const std::optional<Replay>& replay_;
  const Theme& theme_;
  bool withCompiled_;
  /// Counts from the machine code of an older text are left out.
  bool hidesCompiled_;
  bool hidesAll_;
  bool withLines_;
  /// These have an entry for each access. The first is filled only as written, and the second only if there is a
  /// replay.
  std::vector<std::optional<Counts>> compiled_;
  std::vector<Timed> timings_;
};

}  // namespace

SiteTable::SiteTable(Measuring& measuring)
    : measuring_(measuring),
      session_(measuring.session()),
      table_(new RowTable("Accesses")),
      compiledNote_(makeParagraph()),
      occupancy_(makeParagraph({}, Look::Muted)) {
  QBoxLayout* column = makeColumn(this, {10, 2, 10, 8}, 4);
  column->addWidget(table_, 1);
  column->addWidget(new CompileStatus(session_));
  occupancy_->setAccessibleName("Occupancy");
  for (QLabel* note : {compiledNote_, occupancy_}) {
    note->setFont(textFont(12));
    note->setContentsMargins(4, 0, 4, 0);
    note->hide();
    column->addWidget(note);
  }
  connect(table_, &RowTable::chosen, this, &SiteTable::chooseRow);
  connect(table_, &RowTable::doubleClicked, this, [this] {
    const std::optional<SiteId> site = session_.site();
    const std::optional<std::uint32_t> pc = site ? session_.reading().trace.sites[*site].pc : std::nullopt;
    if (pc) emit session_.instructionWanted(*pc);
  });
  connect(&session_, &Session::compileStateChanged, this, [this] {
    if (session_.isAnalysing() && session_.isExactStale()) refresh();
  });
  connect(&measuring, &Measuring::changed, this, [this] {
    if (session_.analysis() && measuring_.replay() != replay_) refresh();
  });
  connect(&session_, &Session::analysed, this, &SiteTable::refresh);
  connect(&session_, &Session::themeChanged, this, &SiteTable::refresh);
  connect(&session_, &Session::choiceChanged, this,
          [this] { kind_ == session_.readingKind() ? followChoice() : refresh(); });
}

void SiteTable::chooseRow(int id) {
  if (id >= 0) {
    chooseAccess(session_, id % static_cast<int>(session_.accesses().all().size()));
  } else {
    emit session_.instructionWanted(session_.reading().trace.uncosted[uncostedId(id)].pc);
  }
}

void SiteTable::refresh() {
  if (!session_.analysis()) return;
  const Analysis& analysis = *session_.analysis();
  replay_ = measuring_.replay();
  kind_ = session_.readingKind();
  const SiteRows builder(measuring_, replay_);
  const bool hasCounts = session_.site().has_value();
  std::vector<TableRow> rows = hasCounts ? builder.accessRows() : std::vector<TableRow>{};
  std::ranges::move(builder.uncostedRows(), std::back_inserter(rows));
  if (hasCounts) rows.push_back(builder.totals());
  table_->setContents(builder.columns(), std::move(rows));
  // Only machine code tells the registers, and they hold as written too.
  const Reading& launched =
      (session_.exact() && !session_.isExactStale() ? *session_.exact() : *session_.quick()).leading();
  occupancy_->setText(session_.isExactStale() && !analysis.hasWritten() ? " " : occupancyLine(launched));
  occupancy_->setToolTip(plainTooltip(qtText(occupancySentence(launched.trace.launch, launched.report.occupancy))));

  occupancy_->setVisible(hasCounts && !analysis.outline.expression && knowsSharedBytes(analysis));
  setEnabled(!session_.isOutdated());
  followChoice();
}

void SiteTable::followChoice() {
  const Analysis& analysis = *session_.analysis();
  if (const std::optional<int> chosen = chosenAccessOf(session_)) {
    const Access& access = session_.accesses().all()[*chosen];
    table_->setChosen(chosen, marginVerdictOf(access.whole, access.report).wash(session_.theme()));
  } else {
    table_->setChosen({}, {});
  }
  // The estimate's account of the optimiser is left out where the machine code is about to tell better.
  const CompileState state = session_.compileState();
  const bool estimates = !analysis.isExact() && state != CompileState::Compiling && state != CompileState::Exact;
  const std::optional<SiteId> written = estimates ? session_.writtenSite() : std::nullopt;
  const QString note = written ? qtText(analysis.optimisations[*written].note) : "";
  compiledNote_->setText("As compiled: " + note);
  compiledNote_->setVisible(!note.isEmpty());
}

}  // namespace bankscope
