#include <QPainter>
#include <cmath>

#include <gmock/gmock.h>

#include "figure/picture.h"
#include "figure/support/scenes.h"

namespace bankscope::test {
namespace {

constexpr std::array allThemes{ThemeKind::Light, ThemeKind::Dark, ThemeKind::Print};

/// Clear of a chip's figures and corner.
QColor fillOf(const QImage& image, const QRectF& chip) {
  return image.pixelColor(QPointF(chip.left() + 2, chip.center().y()).toPoint());
}

bool hasColour(const QImage& image, const QColor& colour) {
  const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()), image.width() * image.height());
  return std::ranges::find(pixels, colour.rgba()) != pixels.end();
}

/// As WCAG 2 defines them.
double luminanceOf(const QColor& colour) {
  const auto linear = [](double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); };
  return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF());
}

double contrastOf(const QColor& a, const QColor& b) {
  const double ratio = (luminanceOf(a) + 0.05) / (luminanceOf(b) + 0.05);
  return std::max(ratio, 1 / ratio);
}

TEST(Theme, TextStandsOutFromItsGround) {
  for (const ThemeKind kind : allThemes) {
    const Theme& theme = themeOf(kind);
    for (const QColor& ink :
         {theme.text, theme.muted, theme.neededText, theme.conflictText, theme.good, theme.warning, theme.error}) {
      EXPECT_GE(contrastOf(ink, theme.card), 4.5) << ink.name().toStdString();
    }
    // Figures on chips are bold.
    EXPECT_GE(contrastOf(theme.onNeeded, theme.needed), 3.5);
    EXPECT_GE(contrastOf(theme.onConflict, theme.conflict), 3.5);
  }
}

TEST(Theme, PrintTellsConflictsApartInGreyscale) {
  const Theme& print = themeOf(ThemeKind::Print);
  EXPECT_GE(contrastOf(print.needed, print.conflict), 4.5);
  EXPECT_GE(contrastOf(print.conflictMark, print.conflict), 4.5);
  EXPECT_GE(contrastOf(print.needed, print.idle), 1.5);
}

TEST(ViewDrawing, ConflictsStandOutByColourAndByShape) {
  const Scene scene = sceneOf("lane * 2");
  for (const ViewKind kind : {ViewKind::Wavefronts, ViewKind::Memory, ViewKind::Array}) {
    const auto view = layOut(kind, scene, {});
    const QImage image = imageOf(*view);
    const QRectF first = *view->rectOfElement(scene.request.address[3]);
    const QRectF waiting = *view->rectOfElement(scene.request.address[19]);
    EXPECT_EQ(fillOf(image, first), light().needed);
    EXPECT_EQ(fillOf(image, waiting), light().conflict);
    EXPECT_EQ(image.pixelColor(first.topRight().toPoint() + QPoint(-3, 2)), light().needed);
    EXPECT_EQ(image.pixelColor(waiting.topRight().toPoint() + QPoint(-3, 2)), light().conflictMark);
  }
}

TEST(ViewDrawing, SeveralPhasesAreNoConflict) {
  const Scene scene = sceneOf("#pragma bankscope element(float4)\nlane");
  for (const ViewKind kind : allViews) EXPECT_FALSE(hasColour(imageOf(*layOut(kind, scene, {})), light().conflict));
}

TEST(ViewDrawing, SteppingServesOneWavefrontAtATime) {
  const Scene scene = sceneOf("lane * 4");
  const auto view = layOut(ViewKind::Wavefronts, scene, {});
  const QImage image = imageOf(*view, {.served = 2});
  EXPECT_EQ(fillOf(image, *view->rectOfElement(scene.request.address[9])), light().conflict);
  EXPECT_EQ(fillOf(image, *view->rectOfElement(scene.request.address[17])), light().idle);
  EXPECT_NE(fillOf(image, *view->rectOfLane(17)), light().conflict);
}

TEST(ViewDrawing, AFocusLightsUpItsBankAndFadesTheRest) {
  const Scene scene = sceneOf("lane * 2");
  for (const ViewKind kind : {ViewKind::Wavefronts, ViewKind::Memory, ViewKind::Array}) {
    const auto view = layOut(kind, scene, {});
    for (const Focus& focus : {Focus{.lanes = laneBit(3)}, Focus{.bank = 6}, Focus{.element = 24}}) {
      const QImage image = imageOf(*view, {.focus = focus});
      EXPECT_EQ(fillOf(image, *view->rectOfElement(scene.request.address[19])), light().conflict);
      EXPECT_NE(fillOf(image, *view->rectOfElement(scene.request.address[20])), light().conflict);
    }
  }
}

TEST(ViewDrawing, ConcealedViewsAndWorksheetsTellNothing) {
  for (const AnswerMode answerMode : {AnswerMode::Concealed, AnswerMode::Worksheet}) {
    for (const ViewKind kind : allViews) {
      const QImage image = imageOf(*layOut(kind, sceneOf("lane * 4"), {.height = 400, .answerMode = answerMode}));
      EXPECT_FALSE(hasColour(image, light().conflict));
      EXPECT_FALSE(hasColour(image, light().needed));
    }
    const ViewOptions options{.height = 400, .answerMode = answerMode};
    EXPECT_EQ(layOut(ViewKind::Wavefronts, sceneOf("lane"), options)->size(),
              layOut(ViewKind::Wavefronts, sceneOf("lane * 8"), options)->size());
  }
}

TEST(ViewDrawing, NothingIsDrawnOutsideAViewsSize) {
  for (const char* script :
       {"lane * 32", "lane % 4", "lane * 1000", "#pragma bankscope element(char)\nlane * 9",
        "#pragma bankscope arch(sm_13) element(float4)\nlane * 4",
        "#pragma bankscope arch(sm_20) element(float4)\nlane * 2", "#pragma bankscope op(atomic.cas)\n0",
        "#pragma bankscope element(double)\nif (lane < 16) lane * 4", transpose}) {
    const Scene scene = sceneOf(script);
    for (const ViewKind kind : allViews) {
      for (const ViewOptions& options : {ViewOptions{.width = 900, .height = 300}, ViewOptions{.width = 490},
                                         ViewOptions{.width = 700, .answerMode = AnswerMode::AnswerKey}}) {
        const auto view = layOut(kind, scene, options);
        const QRectF all({}, view->size());
        const Picture picture{all.size(), [&](QPainter& painter) { view->draw(painter, light()); }};
        const QRectF drawn = drawnPartOf(framed(picture, all.adjusted(-40, -40, 40, 40))).translated(-40, -40);
        EXPECT_TRUE(all.adjusted(-1, -1, 1, 1).contains(drawn))
            << script << ", view " << static_cast<int>(kind) << ", width " << options.width;
      }
    }
  }
}

TEST(ViewDrawing, LinksLookTheSameOnADenseScreen) {
  const auto view = layOut(ViewKind::Wavefronts, sceneOf("31 - lane"), {});
  const Picture picture{view->size(), [&](QPainter& painter) { view->draw(painter, light()); }};
  const QImage exported = rasterized(picture, 2);
  QImage screen(exported.size(), exported.format());
  screen.setDevicePixelRatio(2);
  screen.fill(Qt::transparent);
  QPainter painter(&screen);
  picture.draw(painter);
  const auto inkBelowTheLanes = [&](const QImage& image) {
    const int top = 2 * qRound(view->rectOfLane(0)->bottom()) + 10;
    double ink = 0;
    for (int y = top; y < top + 60; ++y) {
      for (int x = 0; x < image.width(); ++x) ink += qAlpha(image.pixel(x, y));
    }
    return ink;
  };
  EXPECT_NEAR(inkBelowTheLanes(screen) / inkBelowTheLanes(exported), 1, 0.25);
}

TEST(ViewDrawing, AClipChangesNothingInsideIt) {
  for (const ViewKind kind : allViews) {
    const auto view = layOut(kind, sceneOf(transpose), {.height = 600});
    const QImage whole = imageOf(*view);
    for (const QRect& part : {QRect(0, 190, whole.width(), 77), QRect(260, 0, 90, whole.height())}) {
      QImage clipped(whole.size(), whole.format());
      clipped.fill(light().card);
      QPainter painter(&clipped);
      painter.setClipRect(part);
      view->draw(painter, light());
      // Qt starts a clipped curve at the clip, which changes its smoothing a little.
      const QRect compared = kind == ViewKind::Wavefronts ? part & QRect(0, 150, 1130, 600) : part;
      EXPECT_EQ(clipped.copy(compared), whole.copy(compared)) << static_cast<int>(kind);
    }
  }
}

}  // namespace
}  // namespace bankscope::test
