#include "window/tables/generation_table.h"

#include <algorithm>

#include "edit/settings.h"
#include "model/pausing.h"
#include "window/chrome/widgets.h"
#include "window/tables/row_table.h"

namespace bankscope {
namespace {

/// Capabilities that share their rules and their evidence, and the one that stands for them.
struct Group {
  const char* name;
  Capability first;
  Capability sample;
  int bankBytes = 4;
};

constexpr std::array<Group, 10> groups{{{"Tesla 1.x", {1, 0}, {1, 3}},
                                        {"Fermi 2.x", {2, 0}, {2, 0}},
                                        {"Kepler 3.x", {3, 0}, {3, 5}},
                                        {"Kepler, 8 bytes", {3, 0}, {3, 5}, 8},
                                        {"Maxwell, Pascal", {5, 0}, {6, 1}},
                                        {"Volta, Turing", {7, 0}, {7, 5}},
                                        {"Ampere", {8, 0}, {8, 0}},
                                        {"Ada", {8, 9}, {8, 9}},
                                        {"Hopper", {9, 0}, {9, 0}},
                                        {"Blackwell", {10, 0}, {10, 0}}}};

int groupOf(const Arch& arch) {
  int found = 0;
  for (int i = 0; i < std::ssize(groups); ++i) {
    if (groups[i].first <= arch.capability && groups[i].bankBytes == arch.bankBytes) found = i;
  }
  return found;
}

/// Returns the GPU that represents a group. For the group of the script's own GPU, that is the script's GPU.
Arch sampleOf(int group, const Arch& present) {
  return group == groupOf(present) ? present : withBankBytes(*archOf(groups[group].sample), groups[group].bankBytes);
}

/// The script runs anew, since __CUDA_ARCH__ may change what it does.
GenerationTable::Result resultOn(const Arch& arch, const SourceFile& script, Analyzer analyzer,
                                 const std::stop_token& stop) {
  analyzer.options.settings = {{"arch", smName(arch.capability) + (arch.specific ? "a" : "")},
                               {"bank_bytes", std::to_string(arch.bankBytes)}};
  const Reading written = analyzer(script, stop).written;
  const Report& report = written.report;
  const auto obstacle = std::ranges::find_if(report.diagnostics, [&](const Diagnostic& each) {
    return outcomeOf(each) == Outcome::Broken || each.code == DiagnosticCode::Capacity ||
           (!report.complete && each.code == DiagnosticCode::Unsupported);
  });
  return {report.totals.all(), report.evidence, certaintyOf(written),
          obstacle == report.diagnostics.end() ? "" : obstacle->message};
}

}  // namespace

GenerationTable::GenerationTable(Session& session)
    : session_(session),
      table_(new RowTable("Generations")),
      note_(makeParagraph("This table reads the source for each generation. Here only the machine code gives a count, "
                          "and that is for one GPU.",
                          Look::Muted)) {
  QBoxLayout* column = makeColumn(this, {10, 2, 10, 2});
  column->addWidget(table_);
  column->addWidget(note_);
  note_->setAlignment(Qt::AlignCenter);
  note_->hide();
  connect(&busyDelay_, &QTimer::timeout, this, [this] { showResults({}); });
  connect(&session, &Session::analysed, this, &GenerationTable::analyseAll);
  connect(&session, &Session::themeChanged, this, &GenerationTable::fillTable);
  connect(table_, &RowTable::chosen, this, [this](int group) {
    session_.edit([group](std::string_view text, const Analysis& now) {
      return setArch(text, now.outline, sampleOf(group, now.launch().arch));
    });
  });
}

void GenerationTable::showEvent(QShowEvent* /*event*/) {
  showResults({});
  analyseAll();
}

void GenerationTable::showResults(std::vector<Result> results) {
  busyDelay_.setWorking(false);
  results_ = std::move(results);
  fillTable();
}

void GenerationTable::analyseAll() {
  worker_.cancel();
  if (!isVisible() || !session_.latest()) return;
  const bool hasSource = session_.offersWritten() && !session_.isMachineCodeFile();
  table_->setVisible(hasSource);
  note_->setVisible(!hasSource);
  if (!hasSource) return;
  busyDelay_.setWorking(true);
  worker_.run(
      [analysis = session_.latest(), analyzer = session_.analyzer()](const std::stop_token& stop) {
        std::vector<Result> results;
        for (int group = 0; group < std::ssize(groups) && !shouldStop(stop); ++group) {
          results.push_back(resultOn(sampleOf(group, analysis->launch().arch), analysis->script, analyzer, stop));
        }
        return results;
      },
      [this](std::vector<Result> results) { showResults(std::move(results)); });
}

void GenerationTable::fillTable() {
  const Theme& theme = session_.theme();
  const Arch& present = session_.latest() ? session_.latest()->launch().arch : defaultArch();
  std::vector<TableRow> rows;
  for (int group = 0; group < std::ssize(results_); ++group) {
    const Result& result = results_[group];
    const Arch arch = sampleOf(group, present);
    const bool runs = result.obstacle.empty() && result.counts.requests > 0;
    const auto cell = [&](std::int64_t number, const QColor& color = {}) {
      return runs ? countCell(number, certaintyMark(result.certainty), color) : blankCell("–", theme.muted);
    };
    const QString evidence = result.obstacle.empty() ? qtText(nameOf(result.evidence)) : "cannot run";
    const std::string_view note = result.obstacle.empty() ? evidenceNote(arch) : result.obstacle;
    rows.push_back({group,
                    {{groups[group].name, group},
                     cell(result.counts.wavefronts),
                     cell(result.counts.conflicts, result.counts.conflicts > 0 ? theme.conflictText : QColor()),
                     cell(result.counts.cycles),
                     {evidence, {}, theme.muted}},
                    qtText(smName(arch.capability)) + ": " + qtText(note)});
  }
  table_->setContents({{"GPU", "Choose a row to see the script on that GPU", Qt::AlignLeft, true},
                       {"wavefronts", "One block, predicted as written"},
                       {"conflicts", "One block, predicted as written"},
                       {.heading = "cycles", .tooltip = "Issue cycles of the shared-memory unit", .isOptional = true},
                       {"evidence", "What stands behind the rule"}},
                      std::move(rows));
  table_->setChosen(groupOf(present), theme.neededWash);
}

}  // namespace bankscope
