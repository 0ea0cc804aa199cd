#include <QDir>
#include <QPainter>
#include <QSvgRenderer>
#include <QTemporaryDir>
#include <QXmlStreamReader>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "figure/export/compose.h"
#include "figure/export/figure.h"
#include "figure/export/output_file.h"
#include "figure/support/scenes.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

FigureContent contentOf(const std::string& script, const FigureSubject& subject = {}) {
  return gatherFigure({.analysis = std::make_shared<Analysis>(analysisOf(script)), .analyzer = sourceAnalyzer()},
                      subject)
      .value();
}

QByteArray fileOf(const std::string& script, const FigurePage& page, const FigureStyle& style = {},
                  const FigureSubject& subject = {}) {
  return Figure(contentOf(script, subject), style, page).bytes().value();
}

/// Fails the test unless it is well-formed XML.
std::vector<std::string> textsIn(const QByteArray& svg) {
  std::vector<std::string> texts;
  QXmlStreamReader xml(svg);
  while (!xml.atEnd()) {
    if (xml.readNext() != QXmlStreamReader::StartElement) continue;
    EXPECT_THAT(xml.name().toString().toStdString(),
                testing::AnyOf("svg", "desc", "metadata", "figure", "defs", "g", "path", "rect", "polyline", "text"));
    if (xml.name() == u"text") texts.push_back(xml.readElementText().toStdString());
  }
  EXPECT_FALSE(xml.hasError()) << xml.errorString().toStdString();
  return texts;
}

TEST(Export, APngHasTheWidthAndDpiAskedFor) {
  const QImage screen = QImage::fromData(fileOf("lane * 2", {.width = Length{700}}));
  EXPECT_EQ(screen.width(), 700);
  EXPECT_NEAR(screen.dotsPerMeterX() * 0.0254, 96, 0.02);
  const QImage print = QImage::fromData(fileOf("lane * 2", {.width = Length{3, Unit::Inches}, .scale = 6.25}));
  EXPECT_EQ(print.width(), 1800);
  EXPECT_NEAR(print.dotsPerMeterY() * 0.0254, 600, 0.02);
}

TEST(Export, AFigureIsCroppedToItsContent) {
  const FigureStyle bare{.title = "", .script = ScriptShown::None, .explanation = false, .legend = false};
  for (const Panel panel : {Panel::Wavefronts, Panel::Array}) {
    const QImage image = QImage::fromData(
        fileOf("#pragma bankscope element(float4)\nlane", {.transparent = true}, bare, {.panels = {panel}}));
    const QRectF drawn = drawnPartOf({image.size(), [&](QPainter& painter) { painter.drawImage(0, 0, image); }});
    EXPECT_EQ(drawn, QRectF(image.rect()).adjusted(12, 12, -12, -12));
  }
}

TEST(Export, AnSvgHoldsRealTextAndLooksLikeThePng) {
  for (const Panel panel : {Panel::Wavefronts, Panel::Memory, Panel::Array, Panel::Bits}) {
    const QByteArray svg = fileOf(transpose, {.format = Format::Svg}, {}, {.panels = {panel}});
    EXPECT_THAT(textsIn(svg), testing::IsSupersetOf({"tile[tx][y]", "31"}));
    const QImage png = QImage::fromData(fileOf(transpose, {}, {}, {.panels = {panel}}));
    QImage drawn(png.size(), png.format());
    QPainter painter(&drawn);
    QSvgRenderer(svg).render(&painter);
    const auto coarse = [](const QImage& image) {
      return image.scaled(48, 24, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    const QImage a = coarse(png);
    const QImage b = coarse(drawn);
    for (int i = 0; i < 48 * 24; ++i) ASSERT_NEAR(qGray(a.pixel(i % 48, i / 48)), qGray(b.pixel(i % 48, i / 48)), 24);
  }
}

TEST(Export, APdfIsOnePageOfTheWidthAskedForWithFontsAndNoImage) {
  const std::string pdf = fileOf(transpose, {.format = Format::Pdf, .width = Length{240, Unit::Points}}).toStdString();
  EXPECT_THAT(pdf, HasSubstr("/MediaBox [0 0 240"));
  EXPECT_THAT(pdf, HasSubstr("/Count 1\n"));
  EXPECT_THAT(pdf, HasSubstr("/ToUnicode"));
  EXPECT_THAT(pdf, Not(HasSubstr("/Subtype /Image")));
}

TEST(Export, UsersTextStaysText) {
  const std::string title = R"(</text><script>"a" & 'b' font-family="DejaVu Sans" %1)";
  const std::string script = "// ]]></desc><image/> \x01\xFF\nlane < 16 && lane > 2";
  const auto texts = textsIn(fileOf(script, {.format = Format::Svg}, {.title = title, .script = ScriptShown::Listing}));
  EXPECT_THAT(texts, Contains(title));
  EXPECT_THAT(texts, Contains("lane < 16 && lane > 2"));

  const FigureSubject shifted{.change = Change{"PAD", "1 << 1 & 7"}};
  const QByteArray svg = fileOf(transpose, {.format = Format::Svg}, {}, shifted);
  EXPECT_THAT(textsIn(svg), Contains("PAD = 1 << 1 & 7"));
  EXPECT_EQ(embeddedScriptIn(svg.toStdString())->subject.change, shifted.change);
}

TEST(Export, AListingHasItsLinesWhateverEndsThem) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const std::string script = fmt::format("// one{0}__shared__ float a[64];{0}\ta[lane * 2];{0}", end);
    EXPECT_THAT(textsIn(fileOf(script, {.format = Format::Svg}, {.script = ScriptShown::Listing})),
                testing::IsSupersetOf({"// one", "__shared__ float a[64];", "    a[lane * 2];"}));
  }
}

TEST(Export, NoTextOfAViewIsUnderFiveAndAHalfPointsInAColumn) {
  const FigureSubject views{.panels = {Panel::Wavefronts, Panel::Memory, Panel::Array, Panel::Bits}};
  QXmlStreamReader xml(fileOf(transpose, {.format = Format::Svg, .width = Length{85, Unit::Millimetres}},
                              {.script = ScriptShown::Listing}, views));
  double stretch = 0;
  std::vector<double> points;
  while (!xml.atEnd()) {
    if (xml.readNext() != QXmlStreamReader::StartElement) continue;
    if (xml.name() == u"g") stretch = xml.attributes().value("transform").toString().section(u',', 3, 3).toDouble();
    if (xml.name() == u"text") points.push_back(xml.attributes().value("font-size").toDouble() * stretch * 72 / 96);
  }
  ASSERT_GT(points.size(), 1000U);
  EXPECT_GT(std::ranges::min(points), 5.5);
}

TEST(Export, ACostPlotShowsOnlyWhatIsKnown) {
  const auto texts = textsIn(fileOf("lane * 2", {.format = Format::Svg}, {}, {.panels = {Panel::Cost}}));
  EXPECT_THAT(texts, testing::IsSupersetOf({"predicted", "2", "cycles"}));
  EXPECT_THAT(texts, Not(Contains(testing::AnyOf("measured", "not yet"))));
}

TEST(Export, BarsBeforeAndAfterShareOneScale) {
  const QImage image = QImage::fromData(fileOf("const int S = 16;\nlane * S", {}, {.script = ScriptShown::None},
                                               {.panels = {Panel::Cost}, .change = Change{"S", "1"}}));
  const auto areaOf = [&](const QColor& colour) {
    const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()), image.width() * image.height());
    return 1.0 * std::ranges::count(pixels, colour.rgba());
  };
  EXPECT_NEAR(areaOf(light().conflict) / areaOf(light().needed), 16, 2);
}

TEST(Export, APictureCarriesItsScriptByteForByteAndItsView) {
  const std::string script = "\xEF\xBB\xBF// caf\xE9  \t \r\n" + std::string(transpose);
  const FigureSubject subject{.panels = {Panel::Array}, .request = {.site = 0, .warp = 2, .step = 1}};
  for (const Format format : {Format::Png, Format::Svg}) {
    const std::string file = fileOf(script, {.format = format}, {}, subject).toStdString();
    EXPECT_TRUE(isPicture(file));
    EXPECT_EQ(embeddedScriptIn(file).value(), (EmbeddedScript{script, subject}));
    const std::string without = fileOf(script, {.format = format}, {.script = ScriptShown::None}).toStdString();
    EXPECT_THAT(embeddedScriptIn(without).error(), HasSubstr("carries no script"));
    EXPECT_THAT(without, Not(HasSubstr("tile[tx]")));
  }
  EXPECT_FALSE(isPicture(script));
}

/// Both files were written by release 1.0, and must never be made anew.
TEST(Export, PicturesOfTheFirstReleaseOpen) {
  EXPECT_EQ(embeddedScriptIn(contentsOf(dataPath("figures/before-after.png"))).value(),
            (EmbeddedScript{"// caf\xE9\r\n#pragma bankscope block(64)\r\ntid * 2\r\n",
                            {.panels = {Panel::Memory}, .request = {.site = 0, .warp = 1, .step = 0}, .fix = 1}}));
  const EmbeddedScript plots = embeddedScriptIn(contentsOf(dataPath("figures/plots.svg"))).value();
  EXPECT_EQ(plots, (EmbeddedScript{"const int A = 1, B = 1;\nlane * A * B",
                                   {.panels = {Panel::Cost, Panel::Sweep},
                                    .change = Change{"B", "1<<1"},
                                    .variation = Variation{"A", 0, 4, 2}}}));
  EXPECT_EQ(plots.view(), ViewKind::Wavefronts);
}

TEST(Export, WhatAPictureCarriesIsAsDocumented) {
  const auto svg = [](const std::string& json) {
    return R"(<svg xmlns="http://www.w3.org/2000/svg"><metadata><figure xmlns="urn:bankscope:figure">)" + json +
           "</figure></metadata></svg>";
  };
  const std::string golden = R"({"format":1,"script":"bGFuZSAqIDI=","site":0,"step":0,"view":"bits","warp":0})";
  EXPECT_EQ(embeddedScriptIn(svg(golden)).value(),
            (EmbeddedScript{"lane * 2", {{Panel::Bits}, {.site = 0, .warp = 0, .step = 0}}}));
  EXPECT_THAT(fileOf("lane * 2", {.format = Format::Svg}, {}, {.panels = {Panel::Bits}}).toStdString(),
              HasSubstr(QString::fromStdString(golden).toHtmlEscaped().toStdString()));
  EXPECT_THAT(embeddedScriptIn(svg(R"({"format":2})")).error(), HasSubstr("newer"));
  EXPECT_THAT(embeddedScriptIn(svg(R"({"format":1,"script":"*"})")).error(), HasSubstr("damaged"));
  EXPECT_FALSE(embeddedScriptIn(fileOf("lane", {}).left(40).toStdString()));
}

TEST(Export, AWorksheetKeepsTheAnswerOutOfItsTextAndAltText) {
  const FigureContent content = contentOf("lane * 4");
  const Figure worksheet(content, {.answerMode = AnswerMode::Worksheet}, {.format = Format::Svg});
  EXPECT_THAT(worksheet.bytes()->toStdString(), Not(HasSubstr("4-way")));
  EXPECT_THAT(textsIn(*worksheet.bytes()), Contains("124"));
  const Figure key(content, {.answerMode = AnswerMode::AnswerKey}, {});
  EXPECT_THAT(key.picture().altText.toStdString(),
              testing::AllOf(HasSubstr("4-way"), HasSubstr("Wavefront 2 serves lanes 8–15.")));
}

TEST(Export, BeforeAndAfterShowTheSameRequest) {
  const FigureContent content = contentOf(transpose, {.request = {.warp = 2}, .change = Change{"PAD", "1"}});
  ASSERT_EQ(content.sides.size(), 2U);
  EXPECT_EQ(content.sides[0].scene.cost.wavefronts, 32);
  EXPECT_EQ(content.sides[1].scene.cost.wavefronts, 1);
  EXPECT_EQ(content.sides[1].scene.code, "tile[tx][y]");
  EXPECT_EQ(content.sides[1].scene.place, "warp 2, y = 2");
  EXPECT_THAT(Figure(content, {}, {}).picture().altText.toStdString(), HasSubstr("Changed: PAD = 1."));
  EXPECT_THAT(content.sides[1].script, HasSubstr("PAD = 1"));

  const auto heightAt = [&](double width) {
    return comparisonPicture(content.sides[0].scene, content.sides[0].scene, ViewKind::Wavefronts, width, light())
        .size.height();
  };
  EXPECT_GT(heightAt(700), 1.8 * heightAt(1432)) << "stacked when narrow, side by side when wide";
}

TEST(Export, AFixIsShownOnARequestThatItHelps) {
  const FigureContent content = contentOf(R"(__shared__ int counter;
__shared__ float tile[32][8];
atomicAdd(&counter, lane);
tile[lane][0];)",
                                          {.fix = 1});
  EXPECT_EQ(content.sides[0].scene.code, "tile[lane][0]");
  EXPECT_EQ(content.sides[0].scene.cost.wavefronts, 8);
  EXPECT_EQ(content.sides[1].scene.cost.wavefronts, 1);
}

TEST(Export, AChangeMayBeOfAKernelsArgument) {
  const FigureContent content = contentOf(R"(#pragma bankscope arg(n, 2)
__global__ void k(int n) { __shared__ float a[256]; a[threadIdx.x * n] = 0; })",
                                          {.change = Change{"n", "8"}});
  EXPECT_EQ(content.sides[0].scene.cost.wavefronts, 2);
  EXPECT_EQ(content.sides[1].scene.cost.wavefronts, 8);
}

TEST(Export, APngPastTheLimitIsRefused) {
  const Figure huge(contentOf("lane * 32"), {}, {.width = Length{4000}, .scale = 16});
  EXPECT_THAT(huge.bytes().error(), HasSubstr("lower the width or the scale"));
}

TEST(AtomicFile, ReplacesAFileOrSaysWhyNot) {
  const QTemporaryDir folder;
  const QString path = folder.filePath("é x.svg");
  ASSERT_TRUE(writeOutput(path.toStdString(), "old"));
  ASSERT_TRUE(writeOutput(path.toStdString(), "new"));
  EXPECT_EQ(contentsOf(path.toStdString()), "new");
  EXPECT_THAT(writeOutput(folder.filePath("none/x.svg").toStdString(), "").error(), HasSubstr("none/x.svg"));
  EXPECT_EQ(QDir(folder.path()).entryList(QDir::Files).size(), 1);
}

}  // namespace
}  // namespace bankscope::test
