#include <QBuffer>
#include <QSvgGenerator>

#include <gmock/gmock.h>

#include "figure/plots/agreement_plot.h"
#include "figure/plots/cost_plot.h"
#include "figure/plots/sweep_plot.h"
#include "figure/support/scenes.h"
#include "pipeline/analyze.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr int margin = 20;

template <typename Plot>
Picture pictureOf(const Plot& plot, QSizeF size) {
  return layOut(plot, size, light()).picture;
}

struct Script {
  explicit Script(std::string text) : analysis(analyze({"test.cu", std::move(text)})) {}

  /// By a GPU that takes `factor` times what is predicted.
  std::vector<Measurement> measured(double factor = 1) const {
    Measurement measurement{{{.name = "GPU <b>&", .capability = {9, 0}}}, plan.fingerprint};
    for (const Cost& cost : plan.costs) measurement.timings.emplace_back(Timing{factor * cost.cycles, 0.02, 0});
    return {measurement};
  }

  Analysis analysis;
  ReplayPlan plan = planReplay(analysis);
};

QImage painted(const Picture& picture, int dotsPerMetre = 3780) {
  QImage image(picture.size.toSize().grownBy({margin, margin, margin, margin}), QImage::Format_ARGB32);
  image.setDotsPerMeterX(dotsPerMetre);
  image.setDotsPerMeterY(dotsPerMetre);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.translate(margin, margin);
  picture.draw(painter);
  return image;
}

QRect boundsOf(const QImage& image, const std::function<bool(QRgb)>& wanted) {
  QRect bounds;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (wanted(image.pixel(x, y))) bounds |= QRect(x - margin, y - margin, 1, 1);
    }
  }
  return bounds;
}

QRect boundsOf(const QImage& image, const QColor& colour) {
  return boundsOf(image, [&](QRgb pixel) { return pixel == colour.rgba(); });
}

TEST(CostPlot, BarsAreAsLongAsTheirCycles) {
  const Script script("lane * 4");
  const QImage image =
      painted(pictureOf(costPlotOf(script.analysis, ReadingKind::Written, 0, script.plan), {400, 200}));
  EXPECT_NEAR(boundsOf(image, light().conflict).width(), 4 * boundsOf(image, light().baseline).width(), 6);
}

TEST(CostPlot, ShowsAMeasurementOnlyOfItsOwnScript) {
  const Script script("lane * 4");
  const auto said = [&](const std::vector<Measurement>& measurements) {
    const CostPlot plot = costPlotOf(script.analysis, ReadingKind::Written, 0, script.plan, measurements);
    return pictureOf(plot, {400, 200}).altText.toStdString();
  };
  EXPECT_THAT(said(script.measured(1.5)),
              AllOf(HasSubstr("6.00 ± 0.01"), HasSubstr("takes 50% more"), HasSubstr("GPU <b>&")));
  EXPECT_THAT(said(Script("lane * 12").measured()), Not(HasSubstr("GPU")));
}

TEST(SweepPlot, SaysWhereItLeavesAnAccessOut) {
  const Script script("const int S = 1;\n__shared__ float a[64];\na[lane * S];\na[in[lane]];");
  const Sweep sweep = sweepOf(script.analysis.script, sourceAnalyzer(), {"S", 1, 2});
  const auto firstTooltip = [&](const SweepScope& scope) {
    return layOut(sweepPlotOf(sweep, scope), {500, 200}, light()).marks.front().tooltip;
  };
  EXPECT_EQ(firstTooltip({}), "S = 1: 1 predicted (not complete)");
  EXPECT_EQ(firstTooltip({.site = keyOf(script.analysis.written.trace, 0)}), "S = 1: 1 predicted");
}

TEST(SweepPlot, HasABarAndAMarkForEachValue) {
  const Script script("#pragma bankscope block(64)\nconst int S = 2;\nlane * (8 / S)");
  const Sweep sweep = sweepOf(script.analysis.script, sourceAnalyzer(), {"S", 0, 2});
  const SweepPlot plot = sweepPlotOf(sweep, {.site = keyOf(script.analysis.written.trace, 0)}, 2, script.measured());
  EXPECT_THAT(plot.bars[0].note, HasSubstr("zero"));
  EXPECT_FALSE(plot.bars[0].cycles);
  EXPECT_EQ(plot.bars[1].cycles, 8);
  EXPECT_FALSE(plot.bars[1].measured);
  EXPECT_EQ(plot.bars[2].measured, 4);
  EXPECT_EQ(sweepPlotOf(sweep).bars[1].cycles, 16);

  const PlotLayout layout = layOut(plot, {500, 200}, light());
  ASSERT_EQ(layout.marks.size(), 3);
  const QImage belowTheKeys = painted(layout.picture).copy(0, margin + 120, 500 + margin, margin + 40);
  EXPECT_NEAR(boundsOf(belowTheKeys, light().conflict).center().x(), layout.marks[2].rect.center().x(), 2);
}

TEST(AgreementPlot, EachMarkLiesOnItsPoint) {
  const Script script("__shared__ float a[1024];\na[lane];\na[lane * 32];");
  const PlotLayout layout =
      layOut(agreementPlotOf(script.analysis.written.trace, script.plan, script.measured()), {600, 200}, light());
  const QImage image = painted(layout.picture);
  ASSERT_EQ(layout.marks.size(), 2);
  for (const PlotMark& mark : layout.marks) {
    EXPECT_EQ(image.pixelColor(mark.rect.center().toPoint() + QPoint(margin, margin)), light().measured);
  }
}

std::vector<Picture> everyPlot(QSizeF size) {
  const Script script("const int S = 32;\nlane * S");
  const Trace& trace = script.analysis.written.trace;
  const std::vector<Measurement> measured = script.measured(2);
  return {
      pictureOf(costPlotOf(script.analysis, ReadingKind::Written, 0, script.plan, measured), size),
      pictureOf(sweepPlotOf(sweepOf(trace.sources.files[0], sourceAnalyzer(), {"S", 0, 64}), {}, 32, measured), size),
      pictureOf(agreementPlotOf(trace, script.plan, measured), size)};
}

TEST(Plots, StayWithinTheirSizeAtAnyResolution) {
  for (const QSize size : {QSize(280, 140), QSize(900, 400)}) {
    for (const Picture& picture : everyPlot(size)) {
      const QRect ink = boundsOf(painted(picture), [](QRgb pixel) { return qAlpha(pixel) > 0; });
      EXPECT_TRUE(QRect({}, size).adjusted(-1, -1, 1, 1).contains(ink)) << picture.altText.toStdString();
      EXPECT_EQ(boundsOf(painted(picture, 11811), light().conflict), boundsOf(painted(picture), light().conflict));
    }
  }
}

TEST(Plots, AreShapesAndTextInSvg) {
  for (const Picture& picture : everyPlot({600, 240})) {
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    QPainter painter(&svg);
    picture.draw(painter);
    painter.end();
    EXPECT_THAT(buffer.data().toStdString(),
                AllOf(HasSubstr("GPU &lt;b&gt;&amp;"), HasSubstr(">32<"), Not(HasSubstr("<image"))));
  }
}

}  // namespace
}  // namespace bankscope::test
