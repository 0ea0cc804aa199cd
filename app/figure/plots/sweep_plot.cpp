#include "figure/plots/sweep_plot.h"

#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "replay/wording.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

using namespace plots;

/// The totals of one point of a sweep within a scope. A site in a template or macro may be several sites, which are
/// summed.
struct ScopeTotals {
  Counts counts;
  bool complete = true;
  std::optional<Comparison> measured;
};

ScopeTotals totalsInScope(const SweepPoint& point, const SweepScope& scope, const std::optional<Replay>& replay) {
  const SweepReading& reading = point.reading(scope.reading);
  if (!scope.site) {
    ScopeTotals totals{.counts = reading.totals.all(), .complete = point.complete};
    if (replay && replay->whole) totals.measured = replay->of(scope.reading).total;
    return totals;
  }
  ScopeTotals totals;
  Comparison sum;
  for (std::size_t id = 0; id < reading.sites.size(); ++id) {
    if (reading.sites[id].key != *scope.site) continue;
    totals.counts += reading.sites[id].counts;
    totals.complete &= reading.sites[id].complete;
    if (replay && replay->of(scope.reading).sites[id]) sum += replay->of(scope.reading).sites[id]->cycles;
  }
  if (replay && sum.requests == totals.counts.requests) totals.measured = sum;
  return totals;
}

std::string predictedNumber(double cycles) {
  return cycles == std::floor(cycles) ? grouped(std::llround(cycles)) : measuredNumber(cycles);
}

/// Machine code knows a parameter only by its place, and "Cycles against 3" would say nothing.
std::string variedNameOf(const SweepPlot& plot) {
  const bool isPlace = !plot.name.empty() && plot.name.front() >= '0' && plot.name.front() <= '9';
  return isPlace ? "argument " + plot.name : plot.name;
}

QString describe(const SweepPlot& plot, const SweepBar& bar) {
  std::string text = fmt::format("{} = {}: ", variedNameOf(plot), bar.value);
  if (bar.cycles && plot.scope.countsBlocks) return printable(text + counted(std::llround(*bar.cycles), "block"));
  if (bar.cycles) text += predictedNumber(*bar.cycles) + (bar.complete ? " predicted" : " predicted (not complete)");
  if (bar.measured) text += fmt::format(", {} ± {:.2f} measured", measuredNumber(*bar.measured), bar.spread / 2);
  return printable(text + (bar.cycles && !bar.note.empty() ? "; " : "") + bar.note);
}

bool isComplete(const SweepPlot& plot) { return std::ranges::all_of(plot.bars, &SweepBar::complete); }

QString captionOf(const SweepScope& scope) {
  const bool compiled = scope.reading == ReadingKind::Compiled;
  const QString asCompiled = scope.exact ? ", from machine code" : ", as compiled (estimate)";
  if (scope.site) return "a request of " + printable(scope.site->text) + (compiled ? asCompiled : "");
  return "one block" + (compiled ? asCompiled : ", as written");
}

QString captionOf(const SweepPlot& plot) {
  if (plot.scope.countsBlocks) return "Blocks on a multiprocessor, registers aside";
  return (plot.showsWavefronts ? "Wavefronts for " : "Predicted cycles for ") + captionOf(plot.scope) +
         (isComplete(plot) ? "" : " (not complete)");
}

/// Ticks are a power of two apart, since cycle counts tend to be powers of two.
Axis cyclesAxis(double most, double height) {
  const double steps = std::clamp(std::floor(height / 24), 1.0, 5.0);
  // A measurement a little above a round prediction must not double the scale.
  const auto step =
      static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::ceil(most / 1.02 / steps))));
  Axis axis{.to = most * (1 + 7 / std::max(height, 20.0)), .grid = true};
  for (std::int64_t at = 0; at <= axis.to; at += step) axis.ticks.push_back({1.0 * at, printable(grouped(at))});
  return axis;
}

/// Labels every bar, or every second, fourth and so on if there is no room. The present value is always labelled, and
/// replaces the labels that it would overlap.
void addValueLabels(AnnotatedChart& annotated, const SweepPlot& plot, const Chart& chart, const Theme& theme) {
  constexpr TextStyle presentStyle{.pixels = tickPixels, .bold = true};
  const auto numberOf = [](const SweepBar& bar) { return QString::number(bar.value); };
  const double room =
      std::max(widthOf(numberOf(plot.bars.front()), presentStyle), widthOf(numberOf(plot.bars.back()), presentStyle)) +
      8;
  const auto every = std::bit_ceil(static_cast<std::size_t>(std::ceil(room * plot.bars.size() / chart.area.width())));
  const auto placeOf = [&](std::size_t i) {
    const double centre = chart.pixelOf(i, 0).x();
    return QRectF(centre - room / 2 + 2, chart.area.bottom() + 4, room - 4, lineHeight);
  };
  const std::size_t present =
      std::ranges::find(plot.bars, plot.present, [](const SweepBar& bar) { return std::optional(bar.value); }) -
      plot.bars.begin();
  const QRectF taken = present < plot.bars.size() ? placeOf(present) : QRectF();
  if (!taken.isNull()) annotated.add({taken, numberOf(plot.bars[present]), theme.text, presentStyle, Qt::AlignHCenter});
  for (std::size_t i = 0; i < plot.bars.size(); i += every) {
    if (!placeOf(i).intersects(taken)) {
      annotated.add({placeOf(i), numberOf(plot.bars[i]), theme.muted, {.pixels = tickPixels}, Qt::AlignHCenter});
    }
  }
}

std::vector<LegendKey> keysOf(const SweepPlot& plot, const Theme& theme) {
  std::vector<LegendKey> keys;
  const auto any = [&](auto test) { return std::ranges::any_of(plot.bars, test); };
  if (!plot.scope.countsBlocks && any([](const SweepBar& bar) { return bar.cycles && !bar.conflicts; }))
    keys.push_back({isComplete(plot) ? "free" : "no conflict found", theme.needed});
  if (any(&SweepBar::conflicts)) keys.push_back({"conflicts", theme.conflict});
  if (any([](const SweepBar& bar) { return !bar.cycles; })) keys.push_back({"no count", theme.muted, Symbol::Cross});
  if (plot.provenance) {
    const std::string warning =
        plot.agreement >= Agreement::Differs ? fmt::format("{}: ", nameOf(*plot.agreement)) : "";
    keys.push_back({printable(warning + provenanceOf(*plot.provenance)), theme.measured, Symbol::Disc});
  }
  return keys;
}

SweepPlot withBlocksOf(const Sweep& sweep, SweepPlot plot) {
  for (const SweepPoint& point : sweep.points)
    plot.bars.push_back({.value = point.value,
                         .cycles = point.counted ? std::optional<double>(point.blocks) : std::nullopt,
                         .note = point.error ? point.error->message : ""});
  return plot;
}

}  // namespace

SweepPlot sweepPlotOf(const Sweep& sweep, const SweepScope& scope, std::optional<std::int64_t> present,
                      std::span<const Measurement> measurements) {
  SweepPlot plot{.name = sweep.variation.name, .scope = scope, .present = present};
  if (scope.countsBlocks) return withBlocksOf(sweep, std::move(plot));
  std::vector<std::pair<std::size_t, double>> wavefronts;
  for (const SweepPoint& point : sweep.points) {
    SweepBar& bar =
        plot.bars.emplace_back(SweepBar{.value = point.value, .note = point.error ? point.error->message : ""});
    const std::optional<Replay> replay = point.counted ? replayOf(point.plan, measurements) : std::nullopt;
    const auto [counts, complete, measured] = totalsInScope(point, scope, replay);
    if (counts.requests == 0) {
      if (bar.note.empty()) bar.note = "no request is counted";
      continue;
    }
    const double divisor = scope.site ? counts.requests : 1;
    bar.cycles = counts.cycles / divisor;
    wavefronts.emplace_back(plot.bars.size() - 1, counts.wavefronts / divisor);
    plot.showsWavefronts |= counts.sectors > 0;
    bar.conflicts = counts.conflicts > 0;
    bar.complete = complete;
    if (!plot.provenance && measured) plot.provenance = replay->provenance;
    // The legend names only one GPU, so leave out measurements from any other.
    if (!measured || plot.provenance != replay->provenance) continue;
    bar.measured = measured->measured / divisor;
    bar.spread = measured->spread / divisor;
    plot.agreement = std::max(plot.agreement, std::optional(measured->agreement()));
  }
  plot.showsWavefronts &= !plot.provenance;
  for (const auto& [bar, count] : wavefronts) {
    if (plot.showsWavefronts) plot.bars[bar].cycles = count;
  }
  return plot;
}

bool isFlat(const SweepPlot& plot) {
  const auto first = std::ranges::find_if(plot.bars, [](const SweepBar& bar) { return bar.cycles.has_value(); });
  return std::all_of(first, plot.bars.end(),
                     [&](const SweepBar& bar) { return !bar.cycles || bar.cycles == first->cycles; });
}

QString titleOf(const SweepPlot& plot) {
  if (plot.scope.countsBlocks) return "Blocks against " + printable(variedNameOf(plot));
  return (plot.showsWavefronts ? "Wavefronts against " : "Cycles against ") + printable(variedNameOf(plot));
}

double longestBarOf(const SweepPlot& plot) {
  double most = 0;
  for (const SweepBar& bar : plot.bars) most = std::max({most, bar.cycles.value_or(0), bar.measured.value_or(0)});
  return most;
}

PlotLayout layOut(const SweepPlot& plot, QSizeF size, const Theme& theme, double reach) {
  AnnotatedChart annotated(size, theme);
  const QString caption = captionOf(plot);
  const double top = annotated.addHeading(caption, theme.muted, noteStyle, keysOf(plot, theme)) + 5;
  const double height = size.height() - top - lineHeight - 4;
  Chart chart{.keys = {-0.5, plot.bars.size() - 0.5},
              .values = cyclesAxis(std::max({2.0, reach, longestBarOf(plot)}), height)};
  const int left = widthOfTicks(chart.values);
  const QString lastLabel = plot.bars.empty() ? QString() : QString::number(plot.bars.back().value);
  const QString name = elided(printable(variedNameOf(plot)), noteStyle, size.width() / 5);
  const double right = widthOf(lastLabel, verdictStyle) / 2 + 6 + widthOf(name, noteStyle);
  chart.area = QRectF(left, top, size.width() - left - right, height).toRect();
  if (plot.bars.empty() || chart.area.isEmpty()) return {annotated.finish({}, caption)};

  const double pitch = 1.0 * chart.area.width() / plot.bars.size();
  chart.barPixels = std::clamp(pitch * 0.66, std::min(pitch, 1.0), 44.0);
  const double dotPixels = std::clamp(pitch * 0.6, 3.5, 9.0);
  const bool hasPresent =
      std::ranges::any_of(plot.bars, [&](const SweepBar& bar) { return bar.value == plot.present; });
  std::vector<PlotMark> marks;
  QStringList sentences{caption};
  for (std::size_t i = 0; i < plot.bars.size(); ++i) {
    const SweepBar& bar = plot.bars[i];
    const auto key = static_cast<double>(i);
    const bool present = bar.value == plot.present;
    const QColor colour = bar.conflicts ? theme.conflict : theme.needed;
    if (bar.cycles) {
      chart.bars.push_back({key, *bar.cycles, present || !hasPresent ? colour : blend(colour, theme.card, 0.38)});
    } else {
      chart.dots.push_back({key, chart.values.to * 7 / height, theme.muted, Symbol::Cross, dotPixels * 0.8});
    }
    if (bar.measured) chart.dots.push_back({key, *bar.measured, theme.measured, Symbol::Disc, dotPixels, bar.spread});
    marks.push_back({{left + i * pitch, top, pitch, size.height() - top}, bar.value, describe(plot, bar), present});
    sentences << marks.back().tooltip;
  }
  addValueLabels(annotated, plot, chart, theme);
  annotated.add(
      {{0, chart.area.bottom() + 4.0, size.width(), lineHeight}, name, theme.muted, noteStyle, Qt::AlignRight});
  if (plot.provenance) sentences << "The dots were " + printable(provenanceOf(*plot.provenance));
  return {annotated.finish(chart, sentences.join(". ") + '.'), std::move(marks)};
}

}  // namespace bankscope
