#include "figure/plots/cost_plot.h"

#include <fmt/format.h>

#include "replay/wording.h"

namespace bankscope {
namespace {

using namespace plots;

constexpr TextStyle valueStyle{.pixels = 13, .bold = true};
constexpr double leastRow = 19;
constexpr double mostRow = 52;
constexpr double figureRow = 42;
/// The space between the bars and the notes.
constexpr double gap = 5;

struct Note {
  QString text;
  QColor colour;
  TextStyle style = noteStyle;
};

const Timing* timingOf(const CostPlot& plot) { return plot.provenance && plot.timing ? &*plot.timing : nullptr; }

/// A tick must not pass for approval of a kernel with a race.
Note verdictNoteOf(const CostPlot& plot, const Comparison& comparison, const Theme& theme) {
  const Agreement agreement = comparison.agreement();
  const QString verdict = signedVerdict(agreement, verdictOf(comparison));
  if (!plot.race) return {verdict, colourOf(agreement, theme), verdictStyle};
  const QString race = plot.race == Severity::Error ? "has a race." : "may have a race.";
  if (agreement == Agreement::Agrees) return {"⚠ The cycles agree, but the code " + race, theme.warning, verdictStyle};
  return {verdict + " The code also " + race, colourOf(agreement, theme), verdictStyle};
}

std::optional<Severity> raceIn(const Report& report) {
  const auto has = [&](DiagnosticCode code, Severity severity) {
    return std::ranges::any_of(report.diagnostics,
                               [&](const Diagnostic& each) { return each.code == code && each.severity == severity; });
  };
  for (const Severity severity : {Severity::Error, Severity::Warning}) {
    if (has(DiagnosticCode::Race, severity) || has(DiagnosticCode::WarpRace, severity)) return severity;
  }
  return std::nullopt;
}

/// The most important notes come first, since the last ones are dropped if there is no room.
std::vector<Note> notesOf(const CostPlot& plot, const Theme& theme) {
  std::vector<Note> notes;
  const Timing* timing = timingOf(plot);
  if (timing != nullptr) {
    notes.push_back(verdictNoteOf(plot, compare(plot.request, plot.cost, *timing), theme));
    QString provenance = printable(provenanceOf(*plot.provenance)) + '.';
    provenance.front() = provenance.front().toUpper();
    notes.push_back({provenance, theme.muted});
    if (const auto mismatch = mismatchSentence(plot.arch, plot.provenance->device)) {
      notes.push_back({printable(*mismatch), theme.warning});
    }
  } else if (plot.provenance) {
    notes.push_back({printable(fmt::format("Not run on {}: {}.", plot.provenance->device.name, plot.timing.error())),
                     theme.warning});
  }
  if (phaseRulesFor(plot.request, plot.arch).cyclesPerWavefront == 2) {
    notes.push_back({"A wavefront takes two cycles on this generation.", theme.muted});
  } else if (plot.request.source) {
    const bool lacksSources = timing && !timing->isFromSources;
    notes.push_back({lacksSources ? printable(sourcelessCaveat)
                                  : "No rule gives the cycles of such a copy, so the prediction is a lower bound.",
                     theme.muted});
  } else if (plot.cost.cycles > plot.cost.wavefronts) {
    notes.push_back({"A phase takes its turn even when it is empty.", theme.muted});
  }
  if (plot.estimate)
    notes.push_back({timing ? printable(estimateCaveat) : "The prediction is an estimate.", theme.muted});
  if (groupOf(plot.request.op) == OpGroup::Load && plot.arch.generation == Generation::Modern) {
    notes.push_back(
        {printable(latencySentence(plot.cost.extraLatency(), timing ? timing->latency : std::nullopt)), theme.muted});
  }
  return notes;
}

double heightOf(std::span<const Note> notes, double width) {
  double height = 0;
  for (const Note& note : notes) height += lineHeight * wrapped(note.text, note.style, width).size();
  return height;
}

/// Where the parts of a plot stand.
struct CostGeometry {
  QSizeF size;
  double barsTop = 0;
  double row = 0;
  /// With 2 rows, the measured bar is left out.
  int rows = 3;
  /// How many of the notes fit. They are drawn at the bottom.
  std::size_t notes = 0;
};

Picture pictureOf(const CostPlot& plot, std::span<const Note> notes, const CostGeometry& geometry, double reach,
                  const Theme& theme) {
  const Cost& cost = plot.cost;
  const Timing* timing = timingOf(plot);
  const double width = geometry.size.width();
  AnnotatedChart annotated(geometry.size, theme);
  double top = geometry.size.height() - heightOf(notes.first(geometry.notes), width);
  for (const Note& note : notes.first(geometry.notes)) {
    top = annotated.addParagraph(top, note.text, note.colour, note.style);
  }

  Chart chart{
      .keys = {-0.5, geometry.rows - 0.5, {{0, "conflict-free"}, {1, plot.request.source ? "at least" : "predicted"}}},
      // The axis spans at least 4 cycles, so that a conflict-free request's bars look short, as they would
      // beside a conflict's.
      .values = {0, std::max({4.0, reach, longestBarOf(plot)})},
      .sideways = true,
      .barPixels = std::min(geometry.row * 0.68, 30.0),
      .bars = {{0, 1.0 * cost.freeCycles, theme.baseline},
               {1, 1.0 * cost.cycles, cost.conflicts > 0 ? theme.conflict : theme.needed}}};
  if (geometry.rows > 2) chart.keys.ticks.push_back({2, timing && plot.provenance->recorded ? "recorded" : "measured"});
  const int left = widthOfTicks(chart.keys);
  const double valueRoom = 14 + widthOf("00.00", valueStyle) + widthOf("± 0.00", noteStyle);
  chart.area = QRectF(left, geometry.barsTop, width - left - valueRoom, geometry.rows * geometry.row).toRect();

  const auto label = [&](double key, double value, const QString& number, const QString& note) {
    if (geometry.row < leastRow / 2) return;
    const QRectF place(chart.pixelOf(key, value) + QPointF(8, -lineHeight / 2.0), QSizeF(valueRoom, lineHeight));
    annotated.add({place, number, theme.text, valueStyle});
    annotated.add({place.translated(number.isEmpty() ? -7 : widthOf(number, valueStyle) + 5, 0), note, theme.muted});
  };
  for (const Bar& bar : chart.bars) {
    label(bar.key, bar.value, QString::number(bar.value), bar.value == 1 ? "cycle" : "cycles");
  }
  QString altText = QString("Predicted cycles: %1; without conflicts: %2.").arg(cost.cycles).arg(cost.freeCycles);
  if (timing != nullptr) {
    const QString measured = printable(measuredNumber(timing->cycles));
    const QString spread = QString("± %1").arg(timing->spread / 2, 0, 'f', 2);
    chart.bars.push_back({2, timing->cycles, theme.measured});
    chart.dots.push_back({2, timing->cycles, theme.faint, Symbol::None, 6, timing->spread});
    label(2, timing->cycles + timing->spread / 2, measured, spread);
    altText += QString(" On the GPU: %1 %2.").arg(measured, spread);
  } else if (geometry.rows > 2) {
    label(2, 0, {}, plot.provenance || plot.arch.generation != Generation::Modern ? "not run" : "not yet");
  }
  for (const Note& note : notes) altText += ' ' + note.text;
  return annotated.finish(chart, altText);
}

}  // namespace

CostPlot costPlotOf(const Analysis& analysis, ReadingKind reading, RequestId request, const ReplayPlan& plan,
                    std::span<const Measurement> measurements) {
  const Trace& trace = analysis.reading(reading).trace;
  const Request& pattern = trace.patternOf(request);
  const Arch& arch = trace.launch.arch;
  CostPlot plot{.request = pattern,
                .cost = costOf(pattern, arch),
                .arch = arch,
                .estimate = trace.siteOf(request).estimate,
                .race = raceIn(analysis.leading().report)};
  if (const Measurement* measurement = measurementOf(plan, measurements)) {
    plot.provenance = measurement->provenance;
    const std::string& skipped = plan.sitesOf(reading)[trace.requests[request].site].skipped;
    plot.timing =
        skipped.empty() ? timingOf(plan, *measurement, *plan.indexOf(pattern)) : TimingResult(tl::unexpect, skipped);
  }
  return plot;
}

QString titleOf(const CostPlot& /*plot*/) { return "Cycles for this request"; }

double longestBarOf(const CostPlot& plot) {
  const Timing* timing = timingOf(plot);
  return std::max(1.0 * plot.cost.cycles, timing ? timing->cycles + timing->spread / 2 : 0);
}

PlotLayout layOut(const CostPlot& plot, QSizeF size, const Theme& theme) {
  const std::vector<Note> notes = notesOf(plot, theme);
  std::span<const Note> shown = notes;
  // Always keep the first two notes, so that a measured bar is never shown without its verdict and its GPU.
  while (shown.size() > 2 && heightOf(shown, size.width()) + gap + 3 * leastRow > size.height()) {
    shown = shown.first(shown.size() - 1);
  }
  // Reserve room for the notes, so that the bars stay where they are when a measurement arrives.
  const double kept = std::min(4.0 * lineHeight, size.height() - gap - 4 * leastRow);
  const double room = size.height() - gap - std::max(heightOf(shown, size.width()), kept);
  const double row = std::min(room / 3, mostRow);
  return {pictureOf(plot, notes, {size, (room - 3 * row) / 2, row, 3, shown.size()}, 0, theme)};
}

Picture figureOf(const CostPlot& plot, double width, double reach, const Theme& theme) {
  const std::vector<Note> notes = notesOf(plot, theme);
  const int rows = timingOf(plot) ? 3 : 2;
  const QSizeF size(width, rows * figureRow + gap + heightOf(notes, width));
  return pictureOf(plot, notes, {size, 0, figureRow, rows, notes.size()}, reach, theme);
}

}  // namespace bankscope
