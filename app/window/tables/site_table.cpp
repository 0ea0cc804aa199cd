#include "window/tables/site_table.h"

#include <algorithm>
#include <limits>
#include <set>

#include "analysis/summary.h"
#include "replay/wording.h"
#include "trace/numbers.h"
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
/// accesses.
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

/// Builds a row for each access of one reading. As written, a column gives the wavefronts as compiled if some site
/// differs in them. As compiled, a column gives the bytes, since one access may be compiled to several widths.
class SiteRows {
 public:
  SiteRows(const Session& session, const std::optional<Replay>& replay)
      : analysis_(*session.analysis()),
        kind_(session.readingKind()),
        reading_(session.reading()),
        name_(isWritten() ? "as written" : "as compiled"),
        replay_(replay),
        theme_(session.theme()),
        withCompiled_(isWritten() && differsAsCompiled(analysis_)),
        hidesCompiled_(session.isExactStale()),
        hidesAll_(hidesCompiled_ && (!isWritten() || session.isMachineCodeFile())) {}

  std::vector<TableColumn> columns() const {
    std::vector<TableColumn> all{
        {"site", "site", "In the order of the source", Qt::AlignLeft, true},
        {"requests", "req.", "Warp-wide instructions, " + name_},
        {"wavefronts", "wavefr.", "Passes over the banks, predicted " + name_},
        {"conflicts", "confl.", "Wavefronts beyond the first of their phase, predicted " + name_}};
    if (!isWritten()) all.insert(all.begin() + 1, {"bytes", "bytes", "What each lane loads or stores in one request"});
    if (withCompiled_)
      all.push_back({"compiled", "comp.",
                     analysis_.isExact() ? "Wavefronts as compiled, from the machine code"
                                         : "Wavefronts as compiled: an estimate of what the optimiser leaves"});
    if (replay_) {
      all.push_back(
          {replay_->provenance.recorded ? "recorded" : "measured", replay_->provenance.recorded ? "rec." : "meas.",
           "Cycles " + name_ + ", " + qtText(provenanceOf(replay_->provenance)) + ". " + qtText(replayCaveat)});
    }
    return all;
  }

  TableRow rowOf(const Access& access, int index) const {
    const Site& site = access.whole;
    const SiteId id = access.sites.front();
    const QString name = qtText(nameOf(site.op)).leftJustified(5) + ' ' + qtText(site.text);
    TableRow row = rowFor({.text = name, .number = index, .code = true}, access.report.counts, certaintyOf(site));
    row.id = index;
    if (!hidesAll_) row.tooltip.prepend(qtText(siteVerdictOf(site, access.report)) + '\n');
    row.tooltip.prepend(withPlace(reading_.trace, site.location, name.simplified()) + '\n');
    if (isWritten()) {
      addCompiled(row, access.report.counts, analysis_.compiledCountsAt(id), certaintyOf(site));
      explainSharedCount(row, id);
    } else {
      row.cells.insert(row.cells.begin() + 1, countCell(site.bytes, "", theme_.muted));
    }
    if (replay_) addMeasured(row, timingOf(access), isWritten() ? replay_->compiledAt(id) : Comparison{});
    if (site.pc) {
      row.tooltip += '\n' + qtText(counted(std::ssize(access.sites), "instruction") + ": ") +
                     qtText(opcodeOf(reading_.trace.sites[id].text)) + ". Double-click to see the machine code.";
    }
    return row;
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
    if (replay_ && replay_->whole) addMeasured(row, SiteTiming{replay_->of(kind_).total}, replay_->compiled.total);
    if (replay_ && !replay_->whole) addMeasured(row, tl::make_unexpected("not every site was run"), {});
    return row;
  }

 private:
  bool isWritten() const { return kind_ == ReadingKind::Written; }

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

  void addCompiled(TableRow& row, const Counts& written, const Counts& compiled, Certainty certainty) const {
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

  /// Adds up the sites that ran. If none did, the error is that of the first.
  tl::expected<SiteTiming, std::string> timingOf(const Access& access) const {
    const auto& timings = replay_->of(kind_).sites;
    tl::expected<SiteTiming, std::string> sum = timings[access.sites.front()];
    for (const SiteId site : std::span(access.sites).subspan(1)) {
      if (!timings[site]) continue;
      if (!sum) sum = SiteTiming{};
      sum->cycles += timings[site]->cycles;
    }
    return sum;
  }

  /// `compiled` is used only as written, where the tooltip gives it beside the timing.
  void addMeasured(TableRow& row, const tl::expected<SiteTiming, std::string>& timing,
                   const Comparison& compiled) const {
    if (!timing) {
      row.cells.push_back(blankCell("–", theme_.muted));
      row.tooltip += "\nNot measured: " + qtText(timing.error());
      return;
    }
    const QString cycles = qtText(measuredNumber(timing->cycles.measured));
    row.cells.push_back({cycles, timing->cycles.measured});
    row.tooltip += "\nMeasured cycles: " + cycles + ' ' + name_;
    if (isWritten()) row.tooltip += ", " + qtText(measuredNumber(compiled.measured)) + " as compiled";
    row.tooltip += ". " + qtText(verdictOf(timing->cycles));
  }

  const Analysis& analysis_;
  ReadingKind kind_;
  const Reading& reading_;
  QString name_;
  const std::optional<Replay>& replay_;
  const Theme& theme_;
  bool withCompiled_;
  /// Counts from the machine code of an older text are left out.
  bool hidesCompiled_;
  bool hidesAll_;
};

}  // namespace

SiteTable::SiteTable(Measuring& measuring)
    : measuring_(measuring),
      session_(measuring.session()),
      table_(new RowTable("Accesses")),
      compiledNote_(makeParagraph()),
      occupancy_(makeParagraph({}, Look::Muted)) {
  QBoxLayout* column = makeColumn(this, {10, 2, 10, 8}, 4);
  column->addWidget(table_);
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
    session_.chooseSite(session_.accesses().all()[id].costliest);
  } else {
    emit session_.instructionWanted(session_.reading().trace.uncosted[uncostedId(id)].pc);
  }
}

void SiteTable::refresh() {
  if (!session_.analysis()) return;
  const Analysis& analysis = *session_.analysis();
  replay_ = measuring_.replay();
  kind_ = session_.readingKind();
  const SiteRows builder(session_, replay_);
  const bool hasCounts = session_.site().has_value();
  std::vector<TableRow> rows;
  const std::vector<Access>& accesses = session_.accesses().all();
  for (int index = 0; hasCounts && index < std::ssize(accesses); ++index)
    rows.push_back(builder.rowOf(accesses[index], index));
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
  const std::optional<SiteId> site = session_.site();
  const Analysis& analysis = *session_.analysis();
  if (site) {
    const Access& access = session_.accesses().of(*site);
    table_->setChosen(session_.accesses().indexOf(*site),
                      marginVerdictOf(access.whole, access.report).wash(session_.theme()));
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
