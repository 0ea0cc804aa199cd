#include <QBuffer>
#include <QImageReader>

#include <gmock/gmock.h>

#include "figure/export/figure.h"
#include "figure/support/scenes.h"
#include "pipeline/analyze.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

FigureContent animationOf(const std::string& script, FigureSubject subject = {}) {
  const Analyzer analyzer = sourceAnalyzer({});
  subject.animated = true;
  return gatherFigure({std::make_shared<Analysis>(analyzer({"test.cu", script})), analyzer}, subject).value();
}

/// Qt decodes a GIF with code of its own, which shares nothing with the library that wrote it.
TEST(Gif, LoopsAndShowsEveryFrameInItsOwnColours) {
  for (const ThemeKind theme : {ThemeKind::Light, ThemeKind::Dark}) {
    const Figure figure(animationOf("lane * 4"), {.theme = theme}, {.format = Format::Gif, .frameSeconds = 0.25});
    QBuffer file;
    file.setData(*figure.bytes());
    EXPECT_LT(file.size(), 130'000);
    QImageReader reader(&file, "gif");
    ASSERT_EQ(reader.imageCount(), 4);
    EXPECT_EQ(reader.loopCount(), -1);
    std::vector<int> delays;
    for (const Frame& frame : figure.animation()) {
      const QImage shown = reader.read();
      const QImage drawn = rasterized(frame.picture, 1);
      delays.push_back(reader.nextImageDelay());
      ASSERT_EQ(shown.size(), drawn.size());
      const Theme& colours = themeOf(theme);
      const std::array fills{colours.card.rgb(), colours.needed.rgb(), colours.conflict.rgb(), colours.idle.rgb()};
      int worst = 0;
      for (int i = 0; i < drawn.width() * drawn.height(); ++i) {
        const QPoint at(i % drawn.width(), i / drawn.width());
        worst = std::max(worst, std::abs(qGray(shown.pixel(at)) - qGray(drawn.pixel(at))));
        if (std::ranges::count(fills, drawn.pixel(at)) > 0) {
          ASSERT_EQ(shown.pixel(at), drawn.pixel(at));
        }
      }
      EXPECT_LT(worst, 32);
    }
    EXPECT_THAT(delays, ElementsAre(250, 250, 250, 1750));
  }
}

TEST(Gif, FollowsOneAccessThroughTheValuesOfAConstant) {
  const FigureContent content = animationOf(transpose, {.variation = Variation{"PAD", 1, 8}});
  ASSERT_EQ(content.steps.size(), 8U);
  for (int pad = 1; pad <= 8; ++pad) {
    const FigureStep& step = content.steps[pad - 1];
    EXPECT_EQ(step.label, "PAD = " + std::to_string(pad));
    EXPECT_EQ(step.sides.front().scene.code, "tile[tx][y]");
    EXPECT_EQ(step.sides.front().scene.cost.wavefronts, std::gcd(32 + pad, 32));
  }
  const Figure figure(content, {}, {.format = Format::Gif, .width = Length{600}});
  for (const Frame& frame : figure.animation()) EXPECT_EQ(frame.picture.size, figure.picture().size);
}

TEST(Gif, StepsThroughATimelineInTheOrderOfTheProgram) {
  std::vector<std::string> places;
  for (const FigureStep& step : animationOf(transpose, {.panels = {Panel::Timeline}, .request = {.warp = 2}}).steps)
    places.push_back(std::to_string(step.sides.front().line) + ": " + step.sides.front().scene.place);
  EXPECT_THAT(places, ElementsAre("5: warp 2, y = 2", "5: warp 2, y = 10", "5: warp 2, y = 18", "5: warp 2, y = 26",
                                  "8: warp 2, y = 2", "8: warp 2, y = 10", "8: warp 2, y = 18", "8: warp 2, y = 26"));
}

TEST(Gif, CarriesItsScriptUnlessToldNotTo) {
  const std::string script = "// " + std::string(700, 'x') + "\nlane * STRIDE";
  const FigureContent content = animationOf(script, {.variation = Variation{"STRIDE", 1, 3}});
  const std::string file = Figure(content, {}, {.format = Format::Gif}).bytes()->toStdString();
  EXPECT_EQ(embeddedScriptIn(file).value(), (EmbeddedScript{script, {.variation = Variation{"STRIDE", 1, 3}}}));
  const std::size_t start = file.find("Bankscope {");
  for (std::size_t cut = 6; cut < start + 900; cut += 7) EXPECT_FALSE(embeddedScriptIn(file.substr(0, cut))) << cut;
  const Figure bare(content, {.script = ScriptShown::None}, {.format = Format::Gif});
  EXPECT_THAT(embeddedScriptIn(bare.bytes()->toStdString()).error(), HasSubstr("carries no script"));
}

}  // namespace
}  // namespace bankscope::test
