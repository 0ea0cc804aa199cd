#include "window/tables/site_table.h"

#include <algorithm>

#include "analysis/summary.h"
#include "replay/wording.h"
#include "trace/numbers.h"
#include "window/chrome/widgets.h"
#include "window/measuring/measuring.h"
#include "window/site_verdict.h"
#include "window/tables/problem_list.h"
#include "window/tables/row_table.h"

namespace bankscope {
namespace {

/// If the script lacks a constant or template arguments, an array's size may depend on them, and its bytes are then
/// missing from the total.
bool knowsSharedBytes(const Analysis& analysis) {
  using enum MissingOutline::Kind;
  return !analysis.written.trace.requests.empty() &&
         std::ranges::none_of(analysis.outline.missing, [](const MissingOutline& missing) {
           return missing.kind == Constant || missing.kind == TemplateArguments;
         });
}

QString countsText(const Counts& counts) {
  return qtText(counted(counts.requests, "request") + ", " + counted(counts.wavefronts, "wavefront") + ", " +
                counted(counts.conflicts, "conflict") + ", " + counted(counts.cycles, "cycle"));
}

bool differsAsCompiled(const Analysis& analysis) {
  const std::vector<SiteReport>& sites = analysis.written.report.sites;
  for (SiteId id = 0; id < sites.size(); ++id) {
    if (analysis.compiledCountsAt(id).wavefronts != sites[id].counts.wavefronts) return true;
  }
  return false;
}

/// Builds a row for each site of one reading. As written, a column gives the wavefronts as compiled if some site
/// differs in them. As compiled, a column gives the bytes, since one access may be compiled to several widths.
class SiteRows {
 public:
  SiteRows(const Analysis& analysis, ReadingKind kind, const std::optional<Replay>& replay, const Theme& theme)
      : analysis_(analysis),
        kind_(kind),
        reading_(analysis.reading(kind)),
        name_(isWritten() ? "as written" : "as compiled"),
        replay_(replay),
        theme_(theme),
        withCompiled_(isWritten() && differsAsCompiled(analysis)) {}

  std::vector<TableColumn> columns() const {
    std::vector<TableColumn> all{
        {"site", "site", "In the order of the source", Qt::AlignLeft, true},
        {"requests", "req.", "Warp-wide instructions, " + name_},
        {"wavefronts", "wavefr.", "Passes over the banks, predicted " + name_},
        {"conflicts", "confl.", "Wavefronts beyond the first of their phase, predicted " + name_}};
    if (!isWritten()) all.insert(all.begin() + 1, {"bytes", "bytes", "What each lane loads or stores in one request"});
    if (withCompiled_)
      all.push_back({"compiled", "comp.", "Wavefronts as compiled: an estimate of what the optimiser leaves"});
    if (replay_) {
      all.push_back(
          {replay_->provenance.recorded ? "recorded" : "measured", replay_->provenance.recorded ? "rec." : "meas.",
           "Cycles " + name_ + ", " + qtText(provenanceOf(replay_->provenance)) + ". " + qtText(replayCaveat)});
    }
    return all;
  }

  TableRow rowOf(SiteId id) const {
    const Site& site = reading_.trace.sites[id];
    const SiteReport& report = reading_.report.sites[id];
    const QString name = qtText(nameOf(site.op)).leftJustified(5) + ' ' + qtText(site.text);
    TableRow row = rowFor({.text = name, .number = id, .code = true}, report.counts, certaintyOf(site));
    row.id = id;
    row.tooltip.prepend(withPlace(reading_.trace, site.location, name.simplified()) + '\n' +
                        qtText(siteVerdictOf(site, report)) + '\n');
    if (isWritten()) {
      addCompiled(row, report.counts, analysis_.compiledCountsAt(id), certaintyOf(site));
    } else {
      row.cells.insert(row.cells.begin() + 1, countCell(site.bytes, "", theme_.muted));
    }
    if (replay_) addMeasured(row, replay_->of(kind_).sites[id], isWritten() ? replay_->compiledAt(id) : Comparison{});
    return row;
  }

  TableRow totals() const {
    const Report& report = reading_.report;
    TableRow row = rowFor({report.complete ? "one block" : "not complete"}, report.totals.all(), certaintyOf(reading_));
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
    if (certainty == Certainty::Partial && own.requests == 0) return blankCell("?", theme_.muted);
    return countCell(count, certaintyMark(certainty), color);
  }

  TableRow rowFor(const TableCell& name, const Counts& counts, Certainty certainty) const {
    return {.cells = {name, numberCell(counts.requests, counts, certainty),
                      numberCell(counts.wavefronts, counts, certainty),
                      numberCell(counts.conflicts, counts, certainty,
                                 counts.conflicts > 0 ? theme_.conflictText : QColor())},
            .tooltip = (isWritten() ? "As written: " : "As compiled: ") + countsText(counts)};
  }

  void addCompiled(TableRow& row, const Counts& written, const Counts& compiled, Certainty certainty) const {
    if (compiled != written) row.tooltip += "\nAs compiled: " + countsText(compiled);
    if (!withCompiled_) return;
    row.cells.push_back(numberCell(compiled.wavefronts, written, certainty,
                                   compiled.wavefronts == written.wavefronts ? theme_.muted : theme_.neededText));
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
  occupancy_->setAccessibleName("Occupancy");
  for (QLabel* note : {compiledNote_, occupancy_}) {
    note->setFont(textFont(12));
    note->setContentsMargins(4, 0, 4, 0);
    note->hide();
    column->addWidget(note);
  }
  connect(table_, &RowTable::chosen, this, [this](int site) { session_.chooseSite(site); });
  connect(&measuring, &Measuring::changed, this, [this] {
    if (session_.analysis() && measuring_.replay() != replay_) refresh();
  });
  connect(&session_, &Session::analysed, this, &SiteTable::refresh);
  connect(&session_, &Session::themeChanged, this, &SiteTable::refresh);
  connect(&session_, &Session::choiceChanged, this,
          [this] { kind_ == session_.readingKind() ? followChoice() : refresh(); });
}

void SiteTable::refresh() {
  if (!session_.analysis()) return;
  const Analysis& analysis = *session_.analysis();
  replay_ = measuring_.replay();
  kind_ = session_.readingKind();
  const SiteRows builder(analysis, kind_, replay_, session_.theme());
  const bool hasCounts = session_.site().has_value();
  std::vector<TableRow> rows;
  for (SiteId id = 0; hasCounts && id < session_.reading().trace.sites.size(); ++id) rows.push_back(builder.rowOf(id));
  if (hasCounts) rows.push_back(builder.totals());
  table_->setContents(builder.columns(), std::move(rows));
  const Launch& launch = analysis.launch();
  occupancy_->setText(qtText(counted(launch.sharedBytes(), "shared byte") + " · " +
                             counted(session_.reading().report.occupancy.blocks, "block") + " a multiprocessor"));
  occupancy_->setToolTip(plainTooltip(qtText(occupancySentence(launch, session_.reading().report.occupancy))));
  occupancy_->setVisible(hasCounts && !analysis.outline.expression && knowsSharedBytes(analysis));
  setEnabled(!session_.isOutdated());
  followChoice();
}

void SiteTable::followChoice() {
  const std::optional<SiteId> site = session_.site();
  const Analysis& analysis = *session_.analysis();
  table_->setChosen(site, site ? marginVerdictOf(session_.reading(), *site).wash(session_.theme()) : QColor());
  const std::optional<SiteId> written = session_.writtenSite();
  const QString note = written ? qtText(analysis.optimisations[*written].note) : "";
  compiledNote_->setText("As compiled: " + note);
  compiledNote_->setVisible(!note.isEmpty());
}

}  // namespace bankscope
