#include <QDir>
#include <QPainter>
#include <QSvgRenderer>
#include <QTemporaryDir>
#include <QXmlStreamReader>

#include <gmock/gmock.h>

#include "figure/comparison.h"
#include "figure/export/atomic_file.h"
#include "figure/export/figure.h"
#include "figure/support/scenes.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

FigureContent contentOf(const std::string& script, const FigureSubject& subject = {}) {
  return gatherFigure({.analysis = std::make_shared<Analysis>(analysisOf(script))}, subject).value();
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
}

TEST(Export, APictureCarriesItsScriptByteForByteAndItsView) {
  const std::string script = "\xEF\xBB\xBF// caf\xE9  \t \r\n" + std::string(transpose);
  const FigureSubject subject{.panels = {Panel::Array}, .request = {.site = 0, .warp = 2, .step = 1}};
  for (const Format format : {Format::Png, Format::Svg}) {
    const std::string file = fileOf(script, {.format = format}, {}, subject).toStdString();
    EXPECT_TRUE(isPicture(file));
    EXPECT_EQ(carriedBy(file).value(), (Carried{script, ViewKind::Array, subject.request}));
    const std::string without = fileOf(script, {.format = format}, {.script = ScriptShown::None}).toStdString();
    EXPECT_THAT(carriedBy(without).error(), HasSubstr("carries no script"));
    EXPECT_THAT(without, Not(HasSubstr("tile[tx]")));
  }
  EXPECT_FALSE(isPicture(script));
}

TEST(Export, TheCarriedFormatIsKept) {
  const auto svg = [](const std::string& json) {
    return R"(<svg xmlns="http://www.w3.org/2000/svg"><metadata><figure xmlns="urn:bankscope:figure">)" + json +
           "</figure></metadata></svg>";
  };
  const std::string golden = R"({"format":1,"script":"bGFuZSAqIDI=","site":0,"step":0,"view":"bits","warp":0})";
  EXPECT_EQ(carriedBy(svg(golden)).value(), (Carried{"lane * 2", ViewKind::Bits, {.site = 0, .warp = 0, .step = 0}}));
  EXPECT_THAT(fileOf("lane * 2", {.format = Format::Svg}, {}, {.panels = {Panel::Bits}}).toStdString(),
              HasSubstr(golden));
  EXPECT_THAT(carriedBy(svg(R"({"format":2})")).error(), HasSubstr("newer"));
  EXPECT_THAT(carriedBy(svg(R"({"format":1,"script":"*"})")).error(), HasSubstr("damaged"));
  EXPECT_FALSE(carriedBy(fileOf("lane", {}).left(40).toStdString()));
}

TEST(Export, AWorksheetKeepsTheAnswerOutOfItsTextAndAltText) {
  const FigureContent content = contentOf("lane * 4");
  const Figure worksheet(content, {.reveal = Reveal::Worksheet}, {.format = Format::Svg});
  EXPECT_THAT(worksheet.bytes()->toStdString(), Not(HasSubstr("4-way")));
  EXPECT_THAT(textsIn(*worksheet.bytes()), Contains("124"));
  const Figure key(content, {.reveal = Reveal::Key}, {});
  EXPECT_THAT(key.altText().toStdString(),
              testing::AllOf(HasSubstr("4-way"), HasSubstr("Wavefront 2 serves lanes 8–15.")));
}

TEST(Export, BeforeAndAfterShowTheSameRequest) {
  const FigureContent content = contentOf(transpose, {.request = {.warp = 2}, .change = "PAD=1"});
  ASSERT_EQ(content.sides.size(), 2U);
  EXPECT_EQ(content.sides[0].scene.cost.wavefronts, 32);
  EXPECT_EQ(content.sides[1].scene.cost.wavefronts, 1);
  EXPECT_EQ(content.sides[1].scene.code, "tile[tx][y]");
  EXPECT_EQ(content.sides[1].scene.place, "warp 2, y = 2");
  EXPECT_THAT(Figure(content, {}, {}).altText().toStdString(), HasSubstr("Changed: PAD = 1."));
  EXPECT_THAT(content.sides[1].script, HasSubstr("PAD = 1"));

  const auto heightAt = [&](double width) {
    return comparisonPicture(content.sides[0].scene, content.sides[0].scene, ViewKind::Wavefronts, width,
                             themeOf(ThemeKind::Light))
        .size.height();
  };
  EXPECT_GT(heightAt(700), 1.8 * heightAt(1432)) << "stacked when narrow, side by side when wide";
}

TEST(Export, APngPastTheLimitIsRefused) {
  const Figure huge(contentOf("lane * 32"), {}, {.width = Length{4000}, .scale = 16});
  EXPECT_THAT(huge.bytes().error(), HasSubstr("lower the width or the scale"));
}

TEST(AtomicFile, ReplacesAFileOrSaysWhyNot) {
  const QTemporaryDir folder;
  const QString path = folder.filePath("é x.svg");
  ASSERT_TRUE(writeAtomically(path, "old"));
  ASSERT_TRUE(writeAtomically(path, "new"));
  EXPECT_EQ(contentsOf(path.toStdString()), "new");
  EXPECT_THAT(writeAtomically(folder.filePath("none/x.svg"), "").error(), HasSubstr("none/x.svg"));
  EXPECT_EQ(QDir(folder.path()).entryList(QDir::Files).size(), 1);
}

}  // namespace
}  // namespace bankscope::test
