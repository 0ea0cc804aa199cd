#include "window/measuring/plot_card.h"

#include <QLineEdit>
#include <QMenu>
#include <array>

#include "window/chrome/menus.h"
#include "window/chrome/widgets.h"
#include "window/measuring/measuring.h"
#include "window/measuring/plot_view.h"

namespace bankscope {
namespace {

/// In the order of `Measuring::Scope`.
constexpr std::array scopeNames{"this site", "block, as written", "block, as compiled", "block, exact",
                                "blocks that fit"};

QString sweepTitle(const SweepParameter& parameter) { return titleOf(SweepPlot{.name = parameter.variation.name}); }

QString whileUnmeasured(Measuring& measuring) {
  const Session& session = measuring.session();
  if (!session.site()) return "There is no shared access to measure.";
  const bool early = session.analysis()->launch().arch.generation != Generation::Modern;
  QString text = early ? "No GPU of this generation can be measured." : "Run on GPU gives each site a point here.";
  if (!measuring.sweeper().parameters().empty() || session.isMachineCodeFile()) return text;
  return text + "\n\nTo plot cycles against a number, give it a name:\nconst int S = 2;";
}

QString inPlaceOfFlat(const SweepPlot& plot) {
  const auto counted = std::ranges::count_if(plot.bars, [](const SweepBar& bar) { return bar.cycles.has_value(); });
  const QString name = qtText(plot.name);
  if (counted < 2) return QString("No other value of %1 in this range gives a count to compare.").arg(name);
  if (plot.scope.countsBlocks) return QString("As many blocks fit at every value of %1 in this range.").arg(name);
  const bool isWhole = std::ranges::all_of(plot.bars, &SweepBar::complete);
  return QString("%1 the same at every value of %2 in this range%3.")
      .arg(QString(plot.scope.site ? "This site costs" : "The block costs"), name,
           QString(counted == std::ssize(plot.bars) && isWhole ? "" : ", as far as it could be counted"));
}

}  // namespace

PlotCard::PlotCard(Measuring& measuring)
    : measuring_(measuring),
      view_(new PlotView(measuring.session())),
      plotMenu_(new QMenu(this)),
      plotButton_(makeMenuButton("Choice of plot", plotMenu_, Look::Small)),
      scopeButton_(makeMenuButton("What the sweep counts", makeScopeMenu(), Look::Small)),
      range_(new QLineEdit),
      cancelOrRestart_(makeButton("Cancel or restart the sweep", Look::Small)) {
  setLook(*this, Look::Card);
  view_->setAccessibleName("Plot");
  view_->setFocusPolicy(Qt::TabFocus);
  plotButton_->setStyleSheet(
      "QPushButton { font-weight: bold; } QPushButton:!hover:!focus { border-color: transparent; }");
  plotButton_->setMinimumWidth(100);
  setLook(*range_, Look::Small);
  range_->setAccessibleName("Range of the sweep");
  range_->setToolTip("FROM..TO, or FROM..TO:STEP");
  range_->setAlignment(Qt::AlignCenter);
  range_->setFixedWidth(84);

  QBoxLayout* column = makeColumn(this, {5, 7, 14, 9}, 4);
  QBoxLayout* header = makeRow(nullptr, {}, 6);
  header->addStrut(28);
  header->addWidget(plotButton_);
  header->addStretch();
  header->addWidget(cancelOrRestart_);
  header->addWidget(scopeButton_);
  header->addWidget(range_);
  column->addLayout(header);
  QBoxLayout* body = makeRow(nullptr, {11, 0, 0, 0});
  body->addWidget(view_);
  column->addLayout(body, 1);

  Sweeper& sweeper = measuring.sweeper();
  connect(&busyDelay_, &QTimer::timeout, this, &PlotCard::refresh);
  fillOnOpening(*plotMenu_, [this](QMenu& /*menu*/) { fillPlotMenu(); });
  connect(range_, &QLineEdit::editingFinished, this, &PlotCard::applyRange);
  connect(view_, &PlotView::picked, this, &PlotCard::pick);
  connect(cancelOrRestart_, &QPushButton::clicked, this, [&sweeper] {
    if (sweeper.sweep()) {
      sweeper.ask();
    } else {
      sweeper.isBusy() ? sweeper.cancel() : sweeper.restart();
    }
  });
  connect(&sweeper, &Sweeper::progressed, this, [this](int percent) {
    if (showsSweep() && !busyDelay_.isActive())
      view_->showText(QString("Running the script at each value: %1%").arg(percent));
  });
  connect(&measuring, &Measuring::changed, this, &PlotCard::refresh);
  connect(&measuring.session(), &Session::choiceChanged, this, &PlotCard::refresh);
  refresh();
}

bool PlotCard::showsSweep() const { return prefersSweep_ && !measuring_.sweeper().parameters().empty(); }

bool PlotCard::withholds(const SweepPlot& plot) const { return !measuring_.sweeper().isAsked() && isFlat(plot); }

void PlotCard::fillPlotMenu() {
  for (const SweepParameter& parameter : measuring_.sweeper().parameters()) {
    plotMenu_->addAction(sweepTitle(parameter), this, [this, name = parameter.variation.name] {
      prefersSweep_ = true;
      measuring_.sweeper().choose(name);
    });
  }
  if (plotMenu_->isEmpty())
    plotMenu_->addAction("Give the script a constant, to plot cycles against it")->setEnabled(false);
  plotMenu_->addSeparator();
  plotMenu_->addAction(titleOf(AgreementPlot{}), this, [this] {
    prefersSweep_ = false;
    refresh();
  });
}

QMenu* PlotCard::makeScopeMenu() {
  return makeLiveMenu({}, this, [this](QMenu& menu) {
    for (std::size_t i = 0; i < scopeNames.size(); ++i) {
      const auto scope = static_cast<Measuring::Scope>(i);
      if (measuring_.offersScope(scope))
        menu.addAction(scopeNames[i], this, [this, scope] { measuring_.setScope(scope); });
    }
  });
}

void PlotCard::applyRange() {
  Sweeper& sweeper = measuring_.sweeper();
  if (!range_->isModified() || !sweeper.parameter()) return;
  range_->setModified(false);
  if (const auto variation = parseVariation(sweeper.parameter()->variation.name + '=' + range_->text().toStdString())) {
    sweeper.setRange(*variation);
  } else {
    emit measuring_.session().notice("A sweep takes " + qtText(variation.error()) + '.');
    refreshControls();
  }
}

void PlotCard::pick(std::int64_t id) {
  Session& session = measuring_.session();
  if (!showsSweep()) {
    session.choose({.reading = session.readingKind(), .site = static_cast<int>(id)});
    return;
  }
  // A range that follows the value would otherwise move under the pointer.
  const Variation variation = measuring_.sweeper().parameter()->variation;
  measuring_.sweeper().setRange(variation);
  TemplateFinder::of(session).set(variation.name, id);
}

void PlotCard::refresh() {
  const Session& session = measuring_.session();
  const bool busy = measuring_.sweeper().isBusy();
  busyDelay_.setWorking(busy);
  std::optional<SweepPlot> sweep = showsSweep() ? measuring_.sweepPlot() : std::nullopt;
  isWithheld_ = sweep && withholds(*sweep);
  refreshControls();
  view_->setDimmed(session.isOutdated() || (showsSweep() && busy));
  if (session.awaitsCompiler() && !measuring_.sweeper().compiles()) {
    view_->showText(session.failure() != nullptr ? "There is no exact count." : "Waiting for the machine code.");
  } else if (showsSweep()) {
    refreshSweep(std::move(sweep));
  } else if (const std::optional<AgreementPlot> plot = measuring_.agreementPlot(); plot && plot->replay) {
    view_->showPlot(*plot);
  } else {
    view_->showText(whileUnmeasured(measuring_));
  }
}

void PlotCard::refreshControls() {
  const Sweeper& sweeper = measuring_.sweeper();
  const bool lacksSweep = showsSweep() && !sweeper.sweep() && !busyDelay_.isActive();
  setMenuButtonText(*plotButton_, showsSweep() ? sweepTitle(*sweeper.parameter()) : titleOf(AgreementPlot{}));
  setMenuButtonText(*scopeButton_, scopeNames[static_cast<std::size_t>(measuring_.scope())]);
  scopeButton_->setVisible(showsSweep() && (!lacksSweep || sweeper.waitsToBeAsked()));
  cancelOrRestart_->setVisible(lacksSweep || isWithheld_);
  const char* start = isWithheld_ ? "Plot" : "Sweep";
  cancelOrRestart_->setText(lacksSweep && sweeper.isBusy() ? "Cancel" : start);
  range_->setVisible(showsSweep());
  if (showsSweep() && !range_->isModified()) range_->setText(qtText(sweeper.parameter()->variation.range()));
}

void PlotCard::refreshSweep(std::optional<SweepPlot> plot) {
  if (isWithheld_) {
    lastPrediction_.reset();
    view_->showText(inPlaceOfFlat(*plot));
  } else if (plot) {
    view_->showPlot(*plot);
    setMenuButtonText(*plotButton_, titleOf(*plot));
    plot->provenance.reset();
    for (SweepBar& bar : plot->bars) bar.measured.reset();
    lastPrediction_ = std::move(plot);
  } else if (measuring_.sweeper().waitsToBeAsked()) {
    lastPrediction_.reset();
    view_->showText(QString("This sweep %1 for each value, which takes a while.\nPress Sweep to start it.")
                        .arg(measuring_.sweeper().compiles() ? "compiles the kernel" : "runs the script"));
  } else if (!measuring_.sweeper().isBusy()) {
    view_->showText("The sweep was cancelled.");
  } else if (!busyDelay_.isActive()) {
    view_->showText("Running the script at each value…");
  } else if (lastPrediction_) {
    // Keep the last predicted bars for a moment, dimmed, but without their measurements.
    view_->showPlot(*lastPrediction_);
  } else {
    view_->showText({});
  }
}

}  // namespace bankscope
