#include "window/profiling/profile_panel.h"

#include <QDir>
#include <QMenu>

#include "edit/settings.h"
#include "io/profile_file.h"
#include "profile/explanation.h"
#include "trace/kernel_name.h"
#include "trace/launch_notes.h"
#include "window/chrome/menus.h"
#include "window/chrome/widgets.h"
#include "window/document/native_path.h"
#include "window/platform/files.h"
#include "window/session.h"
#include "window/tables/row_table.h"

namespace bankscope {
namespace {

/// Leaves out what the script has already, so that a report of the very launch changes no text.
std::vector<Setting> missingSettingsOf(const ProfiledLaunch& profiled, const Analysis& analysis) {
  const Launch& launch = analysis.launch();
  std::vector<Setting> settings = settingsOf(profiled);
  std::erase_if(settings, [&](const Setting& each) {
    if (each.name == "arch") return profiled.capability == launch.arch.capability;
    if (each.name == "block") return profiled.block == launch.block && !launch.isBlockGuessed;
    if (each.name == "grid") return profiled.grid == launch.grid;
    if (each.name == "kernel") return analysis.outline.form != Form::SourceFile || each.arguments == launch.kernel;
    return each.arguments == std::to_string(launch.dynamicBytes);
  });
  return settings;
}

TableCell profiledCell(std::optional<std::int64_t> count, const Theme& theme) {
  return count ? countCell(*count, "") : blankCell("–", theme.faint);
}

void showKinds(RowTable& table, const ProfileComparison& comparison, const Theme& theme) {
  std::vector<TableRow> rows;
  for (std::size_t at = 0; at < profiledKinds.size(); ++at) {
    const KindComparison& kind = comparison.kinds[at];
    if (!kind.isProfiled() || (kind.predicted.requests == 0 && kind.wavefronts.value_or(0) == 0)) continue;
    rows.push_back(
        {std::numeric_limits<int>::max() - static_cast<int>(at),
         {{qtText(profiledKinds[at])},
          profiledCell(kind.wavefronts, theme),
          countCell(kind.predicted.wavefronts, ""),
          profiledCell(kind.conflicts, theme),
          countCell(kind.predicted.conflicts, "", kind.predicted.conflicts > 0 ? theme.conflictText : QColor())}});
    if (at + 1 == profiledKinds.size()) rows.back().id.reset();
  }
  table.setContents({{.heading = "whole grid", .alignment = Qt::AlignLeft, .stretches = true},
                     {"profiled wavefronts", "wavefronts"},
                     {"predicted"},
                     {"profiled conflicts", "conflicts"},
                     {"predicted"}},
                    std::move(rows));
}

/// The instructions with the most conflicts come first.
void showInstructions(RowTable& table, const ProfileComparison& comparison, const Reading& compiled,
                      const Theme& theme) {
  std::vector<TableRow> rows;
  for (SiteId id = 0; id < comparison.sites.size(); ++id) {
    const Site& site = compiled.trace.sites[id];
    const Counts& counts = compiled.report.sites[id].counts;
    const Location own = compiled.trace.sources.inOwnCode(site.location);
    rows.push_back(
        {id,
         {own.line > 0 ? TableCell{QString::number(own.line), own.line, theme.muted} : blankCell("–", theme.faint),
          {.text = qtText(site.text), .code = true},
          profiledCell(comparison.sites[id], theme),
          countCell(comparison.blocks * counts.wavefronts, ""),
          countCell(comparison.blocks * counts.conflicts, "", counts.conflicts > 0 ? theme.conflictText : QColor())},
         qtText(lineNameOf(compiled.trace.sources, own))});
  }
  std::ranges::stable_sort(rows, std::greater{}, [](const TableRow& row) { return row.cells.back().number; });
  table.setContents({{.heading = "line", .alignment = Qt::AlignLeft},
                     {.heading = "instruction", .alignment = Qt::AlignLeft, .stretches = true},
                     {"profiled wavefronts", "profiled"},
                     {"predicted"},
                     {"conflicts"}},
                    std::move(rows));
}

}  // namespace

ProfilePanel::ProfilePanel(Session& session)
    : session_(session),
      launches_(makeMenuButton(
          "Profiled launch", makeLiveMenu("Launches", this, [this](QMenu& menu) { listLaunches(menu); }), Look::Small)),
      openKernel_(makeButton("Open the Kernel…", Look::Small)),
      headline_(makeParagraph({}, Look::Title)),
      explanation_(makeParagraph({}, Look::Muted)),
      table_(new RowTable("Profiled accesses")) {
  setAccessibleName("Profile");
  headline_->setAccessibleName("What the profile shows");
  explanation_->setAccessibleName("The profile in words");
  QPushButton* close = makeButton("Close", Look::Small);
  close->setAccessibleName("Close Profile");
  QBoxLayout* top = makeRow(nullptr, {}, 8);
  top->addWidget(headline_, 1);
  for (QPushButton* button : {launches_, openKernel_, close}) top->addWidget(button, 0, Qt::AlignTop);
  auto* content = new QWidget;
  QBoxLayout* words = makeColumn(nullptr, {4, 8, 0, 4}, 4);
  words->addLayout(top);
  words->addWidget(explanation_);
  QBoxLayout* column = makeColumn(content, {10, 0, 10, 0});
  column->addLayout(words);
  column->addWidget(table_, 1);
  column->addStretch();
  makeColumn(this)->addWidget(makeScroller(content));

  connect(close, &QPushButton::clicked, this, &ProfilePanel::forget);
  connect(openKernel_, &QPushButton::clicked, this, &ProfilePanel::kernelWanted);
  connect(table_, &RowTable::chosen, this, [this](int site) {
    // The rows of totals have numbers beyond any site's.
    if (!session_.exact() || std::cmp_greater_equal(site, session_.exact()->compiled.trace.sites.size())) return;
    session_.setReading(ReadingKind::Compiled);
    session_.chooseSite(site);
  });
  connect(&session, &Session::loaded, this, [this] {
    if (!lacksKernel_ && !isReading()) forget();
  });
  // A match edits the script, which must wait until the other panels have seen this analysis.
  connect(&session, &Session::analysed, this, &ProfilePanel::refresh, Qt::QueuedConnection);
  connect(&session, &Session::compileStateChanged, this, &ProfilePanel::refresh, Qt::QueuedConnection);
  connect(&session, &Session::choiceChanged, this, &ProfilePanel::markChoice);
  connect(&session, &Session::themeChanged, this, &ProfilePanel::refresh);
}

void ProfilePanel::choose() {
  platform::chooseFileToOpen(
      window(), {"Open a report of Nsight Compute", {}, "Reports (*.ncu-rep *.csv *.txt *.log);;All files (*)"},
      [this](const QString& path) { open(path); });
}

void ProfilePanel::open(const QString& path) {
  const auto read = [file = nativePath(path)](const std::stop_token& /*stop*/) { return io::readProfileFile(file); };
  worker_.run(read, [this, path](tl::expected<Profile, std::string> profile) {
    if (!profile) {
      showError(window(), "Cannot open " + QDir::toNativeSeparators(path), asSentence(profile.error()));
      return;
    }
    profile_ = std::move(*profile);
    lacksKernel_ = true;
    refresh();
    emit opened();
  });
}

void ProfilePanel::findKernel() {
  const Outline& outline = session_.latest()->outline;
  // The kernel on show comes before the file's others.
  auto launch = launchFor(profile_, outline, outline.chosenKernel);
  if (!launch) launch = launchFor(profile_, outline, "");
  if (outline.expression || session_.origin() == Origin::Lesson) {
    showRefusal("Open the profiled kernel", qtText("The report starts with " + launchTitleOf(profile_, 0) +
                                                   ". Its source will do, and so will its program or cubin."));
  } else if (!launch) {
    showRefusal("Not compared", asSentence(launch.error()));
  } else {
    lacksKernel_ = false;
    takeLaunch(*launch);
    emit opened();
  }
}

void ProfilePanel::listLaunches(QMenu& menu) {
  for (std::size_t at = 0; at < profile_.size(); ++at)
    addOption(menu, qtText(launchTitleOf(profile_, at)), at == launch_, [this, at] { takeLaunch(at); });
}

void ProfilePanel::takeLaunch(std::size_t launch) {
  launch_ = launch;
  setMenuButtonText(*launches_, QString("Launch %1 of %2").arg(launch + 1).arg(profile_.size()));
  session_.edit([profiled = profile_[launch_]](std::string_view text, const Analysis& analysis) {
    if (!launchFor({profiled}, analysis.outline, "")) return Edits();
    return setSettings(text, analysis.outline, missingSettingsOf(profiled, analysis));
  });
  refresh();
}

void ProfilePanel::forget() {
  worker_.cancel();
  if (!std::exchange(profile_, {}).empty()) emit closed();
}

void ProfilePanel::refresh() {
  if (profile_.empty()) return;
  if (session_.isAnalysing() || (!lacksKernel_ && session_.compileState() == CompileState::Compiling)) {
    showRefusal("Waiting for the analysis…", {});
  } else if (lacksKernel_) {
    findKernel();
  } else if (!session_.isCurrent()) {
    showRefusal("Not compared", "The script has an error.");
  } else {
    compareWith(profile_[launch_]);
  }
  openKernel_->setVisible(lacksKernel_);
  launches_->setVisible(!lacksKernel_ && profile_.size() > 1);
}

void ProfilePanel::compareWith(const ProfiledLaunch& launch) {
  const Analysis& best = session_.exact() ? *session_.exact() : *session_.analysis();
  const auto comparison = compare(launch, best);
  if (comparison) {
    showComparison(*comparison, best);
    return;
  }
  // Another compiler's build of the same source can still be set beside the estimate.
  const Analysis& quick = *session_.quick();
  const auto totals = !quick.isExact() && quick.written.report.complete ? compare(launch, quick) : comparison;
  if (!totals) {
    showRefusal("Not compared", asSentence(comparison.error()));
    return;
  }
  showComparison(*totals, quick);
  explanation_->setText(explanation_->text() + " Only the totals are compared. " + asSentence(comparison.error()));
}

void ProfilePanel::showRefusal(const QString& headline, const QString& reason) {
  headline_->setText(headline);
  explanation_->setText(reason);
  table_->hide();
}

void ProfilePanel::showComparison(const ProfileComparison& comparison, const Analysis& analysis) {
  QStringList sentences;
  for (const std::string& sentence : explain(comparison, analysis)) sentences += qtText(sentence);
  headline_->setText(sentences.takeFirst());
  explanation_->setText(sentences.join(' '));
  listsInstructions_ = !comparison.sites.empty();
  if (!listsInstructions_) {
    showKinds(*table_, comparison, session_.theme());
  } else {
    showInstructions(*table_, comparison, analysis.compiled, session_.theme());
  }
  table_->show();
  markChoice();
}

void ProfilePanel::markChoice() {
  const bool listsSites = listsInstructions_ && session_.readingKind() == ReadingKind::Compiled && session_.site();
  table_->setChosen(listsSites ? std::optional<int>(*session_.site()) : std::nullopt, session_.theme().neededWash);
}

}  // namespace bankscope
