#include "window/tables/site_table.h"

#include <algorithm>

#include "analysis/replay/wording.h"
#include "analysis/summary.h"
#include "trace/numbers.h"
#include "window/chrome/widgets.h"
#include "window/measuring/measuring.h"
#include "window/problem_text.h"
#include "window/site_verdict.h"
#include "window/tables/row_table.h"

namespace bankscope {
namespace {

/// The size of an array may be what the script leaves unsaid, and its bytes are then left out.
bool knowsSharedBytes(const Analysis& analysis) {
  using enum MissingOutline::Kind;
  return !analysis.trace.requests.empty() &&
         std::ranges::none_of(analysis.outline.missing, [](const MissingOutline& missing) {
           return missing.kind == Constant || missing.kind == TemplateArguments;
         });
}

QString countsText(const Counts& counts) {
  return qtText(counted(counts.requests, "request") + ", " + counted(counts.wavefronts, "wavefront") + ", " +
                counted(counts.conflicts, "conflict") + ", " + counted(counts.cycles, "cycle"));
}

/// Builds the rows. The column of wavefronts as compiled is there only if some site differs in it.
class SiteRows {
 public:
  SiteRows(const Analysis& analysis, const std::optional<Replay>& replay, const Theme& theme)
      : analysis_(analysis),
        replay_(replay),
        theme_(theme),
        withCompiled_(std::ranges::any_of(analysis.report.sites, [](const SiteReport& site) {
          return site.compiled.counts.wavefronts != site.written.counts.wavefronts;
        })) {}

  std::vector<TableColumn> columns() const {
    std::vector<TableColumn> all{
        {"site", "site", "In the order of the source", Qt::AlignLeft, true},
        {"requests", "req.", "Warp-wide instructions, as written"},
        {"wavefronts", "wavefr.", "Passes over the banks, predicted as written"},
        {"conflicts", "confl.", "Wavefronts beyond the first of their phase, predicted as written"}};
    if (withCompiled_)
      all.push_back({"compiled", "comp.", "Wavefronts as compiled: an estimate of what the optimiser leaves"});
    if (replay_) {
      all.push_back({replay_->provenance.recorded ? "recorded" : "measured",
                     replay_->provenance.recorded ? "rec." : "meas.",
                     "Cycles as written, " + qtText(provenanceOf(replay_->provenance)) + ". " + qtText(replayCaveat)});
    }
    return all;
  }

  TableRow rowOf(SiteId id) const {
    const Site& site = analysis_.trace.sites[id];
    const SiteReport& report = analysis_.report.sites[id];
    const QString name = qtText(nameOf(site.op)).leftJustified(5) + ' ' + qtText(site.text);
    TableRow row = rowFor({.text = name, .figure = id, .code = true}, report.written.counts, report.compiled.counts,
                          doubtOf(site));
    row.id = id;
    row.tooltip.prepend(placeOf(analysis_.trace, site.range) + ": " + name.simplified() + '\n' +
                        qtText(siteVerdictOf(site, report)) + '\n');
    if (replay_) addMeasured(row, replay_->sites[id]);
    return row;
  }

  TableRow totals() const {
    const Report& report = analysis_.report;
    TableRow row = rowFor({report.complete ? "one block" : "not complete"}, report.written.all(), report.compiled.all(),
                          doubtOf(analysis_));
    if (replay_ && replay_->whole) addMeasured(row, SiteTiming{replay_->written, replay_->compiled});
    if (replay_ && !replay_->whole) addMeasured(row, tl::make_unexpected("not every site was run"));
    return row;
  }

 private:
  void addMeasured(TableRow& row, const tl::expected<SiteTiming, std::string>& timing) const {
    if (!timing) {
      row.cells.push_back(blankCell("–", theme_.muted));
      row.tooltip += "\nNot measured: " + qtText(timing.error());
      return;
    }
    const QString written = qtText(measuredNumber(timing->written.measured));
    row.cells.push_back({written, timing->written.measured});
    row.tooltip += "\nMeasured cycles: " + written + " as written, " +
                   qtText(measuredNumber(timing->compiled.measured)) + " as compiled. " +
                   qtText(verdictOf(timing->written));
  }

  TableRow rowFor(const TableCell& name, const Counts& written, const Counts& compiled, Doubt doubt) const {
    const auto figureCell = [&](std::int64_t count, const QColor& color = {}) {
      // What was not analysed must not read as free.
      if (doubt == Doubt::Partial && written.requests == 0) return blankCell("?", theme_.muted);
      return countCell(count, markOf(doubt), color);
    };
    TableRow row{.cells = {name, figureCell(written.requests), figureCell(written.wavefronts),
                           figureCell(written.conflicts, written.conflicts > 0 ? theme_.conflictText : QColor())},
                 .tooltip = "As written: " + countsText(written)};
    if (compiled != written) row.tooltip += "\nAs compiled: " + countsText(compiled);
    if (withCompiled_) {
      row.cells.push_back(figureCell(compiled.wavefronts,
                                     compiled.wavefronts == written.wavefronts ? theme_.muted : theme_.neededText));
    }
    return row;
  }

  const Analysis& analysis_;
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
  connect(&session_, &Session::choiceChanged, this, &SiteTable::followChoice);
}

void SiteTable::refresh() {
  if (!session_.analysis()) return;
  const Analysis& analysis = *session_.analysis();
  replay_ = measuring_.replay();
  const SiteRows builder(analysis, replay_, session_.theme());
  const bool hasCounts = session_.site().has_value();
  std::vector<TableRow> rows;
  for (SiteId id = 0; hasCounts && id < analysis.trace.sites.size(); ++id) rows.push_back(builder.rowOf(id));
  if (hasCounts) rows.push_back(builder.totals());
  table_->setContents(builder.columns(), std::move(rows));
  const Launch& launch = analysis.trace.launch;
  occupancy_->setText(qtText(counted(launch.sharedBytes(), "shared byte") + " · " +
                             counted(analysis.report.occupancy.blocks, "block") + " a multiprocessor"));
  occupancy_->setToolTip(plainTooltip(qtText(occupancySentence(launch, analysis.report.occupancy))));
  occupancy_->setVisible(hasCounts && !analysis.outline.expression && knowsSharedBytes(analysis));
  setEnabled(!session_.isOutdated());
  followChoice();
}

void SiteTable::followChoice() {
  const std::optional<SiteId> site = session_.site();
  const Analysis& analysis = *session_.analysis();
  table_->setChosen(site, site ? marginVerdictOf(analysis, *site).wash(session_.theme()) : QColor());
  const QString note = site ? qtText(analysis.report.sites[*site].compiledNote) : "";
  compiledNote_->setText("As compiled: " + note);
  compiledNote_->setVisible(!note.isEmpty());
}

}  // namespace bankscope
