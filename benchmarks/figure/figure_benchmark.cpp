#include <QGuiApplication>
#include <QPainter>

#include <benchmark/benchmark.h>

#include "figure/support/scenes.h"

namespace bankscope {
namespace {

constexpr auto largeArray = "__shared__ char big[256][128];\nbig[lane][5];";

void paint(const View& view, QImage& image) {
  const Theme& theme = themeOf(ThemeKind::Light);
  image.fill(theme.card);
  QPainter painter(&image);
  painter.setClipRect(QRectF({}, image.deviceIndependentSize()));
  view.draw(painter, theme);
}

QImage screen(int density) {
  QImage image(1130 * density, 400 * density, QImage::Format_RGB32);
  image.setDevicePixelRatio(density);
  return image;
}

/// What a keystroke costs once its script is analysed. The argument is the screen's dots to a pixel.
void layOutAndPaint(benchmark::State& state, ViewKind kind, const char* script) {
  const Scene scene = test::sceneOf(script);
  QImage image = screen(static_cast<int>(state.range(0)));
  for ([[maybe_unused]] auto round : state)
    paint(*layOut(kind, withRequest(scene, scene.request), {.height = 400}), image);
}

/// A frame of a drag across 256 × 128 elements. The argument is a cell's width.
void panLargeArray(benchmark::State& state) {
  const Scene scene = test::sceneOf(largeArray);
  QImage image = screen(1);
  ViewOptions options{.height = 400, .camera = Camera{.cell = static_cast<double>(state.range(0))}};
  int frame = 0;
  for ([[maybe_unused]] auto round : state) {
    const auto view = layOut(ViewKind::Array, scene, options);
    paint(*view, image);
    options.camera = view->panned(QPointF(3, 2) * (frame++ % 100 < 50 ? -1 : 1));
  }
}

void registerAll() {
  const auto add = [](const char* name, ViewKind kind, const char* script) {
    benchmark::RegisterBenchmark(name, layOutAndPaint, kind, script)->Arg(1)->Arg(2)->Unit(benchmark::kMillisecond);
  };
  add("wavefronts/4-way", ViewKind::Wavefronts, "lane * 4");
  add("wavefronts/32-way", ViewKind::Wavefronts, "lane * 32");
  add("memory/16-way", ViewKind::Memory, "lane * 16");
  add("memory/transpose", ViewKind::Memory, test::transpose);
  add("array/transpose", ViewKind::Array, test::transpose);
  add("bits/transpose", ViewKind::Bits, test::transpose);
  benchmark::RegisterBenchmark("array/pan", panLargeArray)
      ->Arg(3)
      ->Arg(12)
      ->Arg(24)
      ->Arg(48)
      ->Unit(benchmark::kMillisecond);
}

}  // namespace
}  // namespace bankscope

int main(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QGuiApplication application(argc, argv);
  benchmark::Initialize(&argc, argv);
  bankscope::registerAll();
  benchmark::RunSpecifiedBenchmarks();
}
