// The real window at 1680 × 980, without a display: from an input event to the end of the repaint that shows it.

#include <QApplication>
#include <QClipboard>
#include <QSlider>
#include <QStandardPaths>
#include <QTest>

#include <benchmark/benchmark.h>

#include "lessons/catalogue.h"
#include "script/script.h"
#include "support/files.h"
#include "window/editor/script_editor.h"
#include "window/main_window.h"
#include "window/picture/timeline_canvas.h"

namespace bankscope {
namespace {

void awaitRepaint(MainWindow& window) {
  while (window.session().isAnalysing()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  // One round lays out, and the next paints what that moved.
  QApplication::processEvents();
  QApplication::processEvents();
}

void show(MainWindow& window) {
  window.resize(1680, 980);
  window.show();
  awaitRepaint(window);
}

/// Types the last character and takes it back, in turn.
void keystrokeToRepaint(benchmark::State& state, const std::string& script, char last) {
  MainWindow window({.text = script});
  show(window);
  auto* editor = window.findChild<ScriptEditor*>();
  QTest::keyClick(editor, Qt::Key_End, Qt::ControlModifier);
  for (bool typing = true; state.KeepRunning(); typing = !typing) {
    if (typing) {
      QTest::keyClick(editor, last);
    } else {
      QTest::keyClick(editor, Qt::Key_Backspace);
    }
    awaitRepaint(window);
  }
}

/// Pastes that many copies of a text into a kernel.
void pasteToRepaint(benchmark::State& state, const QString& text, int copies) {
  QApplication::clipboard()->setText(
      "#pragma bankscope block(32)\n__global__ void k(int* q) { __shared__ int s[64];\n" + text.repeated(copies) +
      "\n}");
  while (state.KeepRunning()) {
    MainWindow window({.text = "lane"});
    show(window);
    auto* editor = window.findChild<ScriptEditor*>();
    QTest::keyClick(editor, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(editor, Qt::Key_V, Qt::ControlModifier);
    awaitRepaint(window);
  }
}

/// Moves a lesson's first slider to and fro.
void sliderToRepaint(benchmark::State& state, const Lesson& lesson) {
  MainWindow window;
  window.course().open({lesson}, 0);
  show(window);
  auto* slider = window.findChild<QSlider*>();
  const Qt::Key away = slider->value() == slider->maximum() ? Qt::Key_Left : Qt::Key_Right;
  const Qt::Key back = away == Qt::Key_Left ? Qt::Key_Right : Qt::Key_Left;
  for (bool leaving = true; state.KeepRunning(); leaving = !leaving) {
    QTest::keyClick(slider, leaving ? away : back);
    awaitRepaint(window);
  }
}

struct PaintCounter : QObject {
  int paints = 0;

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Paint) ++paints;
    return false;
  }
};

enum class TimelineGesture : std::uint8_t { Zoom, Pan, Step };

/// The tiled product with n = 8,192 has 540,672 requests. A label says if one frame in twenty misses 60 a second.
void timelineToRepaint(benchmark::State& state, TimelineGesture gesture, bool folded) {
  CompilerSettings{.enabled = false}.save();
  MainWindow window(
      {.file = test::dataPath("kernels/matmul_tiled.cu").string(), .options = {.settings = {{"arg", "n, 8192"}}}});
  show(window);
  const auto canvases = window.findChildren<TimelineCanvas*>();
  TimelineCanvas* canvas = *std::ranges::find_if(canvases, &QWidget::isVisible);
  while (!canvas->view() || &canvas->view()->timeline()->reading() != &window.session().reading())
    QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  canvas->setFolded(folded);
  const auto turnWheel = [&](QPoint by) {
    QWheelEvent wheel(canvas->rect().center(), {}, {}, by, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(canvas, &wheel);
  };
  // At this zoom the bars are just wide enough to be drawn one by one, which is the most work.
  if (gesture == TimelineGesture::Pan) turnWheel({0, folded ? 240 : 1440});

  PaintCounter counter;
  canvas->installEventFilter(&counter);
  std::vector<double> frames;
  for (int frame = 0; state.KeepRunning(); ++frame) {
    const auto start = std::chrono::steady_clock::now();
    const int way = frame / 36 % 2 == 0 ? 1 : -1;
    if (gesture == TimelineGesture::Step) {
      QTest::keyClick(canvas, Qt::Key_PageDown);
    } else {
      turnWheel(gesture == TimelineGesture::Zoom ? QPoint(0, 60 * way) : QPoint(-20 * way, 0));
    }
    awaitRepaint(window);
    frames.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(frames);
  const double slow = frames[frames.size() * 95 / 100];
  state.counters["requests"] = static_cast<double>(window.session().reading().trace.requests.size());
  state.counters["paints"] = counter.paints;
  state.counters["p95_ms"] = slow;
  if (gesture != TimelineGesture::Step && slow > 1000.0 / 60) state.SetLabel("SLOWER THAN 60 FRAMES A SECOND");
}

}  // namespace
}  // namespace bankscope

int main(int argc, char** argv) {
  using namespace bankscope;
  qputenv("QT_QPA_PLATFORM", "offscreen");
  QStandardPaths::setTestModeEnabled(true);
  benchmark::Initialize(&argc, argv);
  const QApplication application(argc, argv);
  benchmark::RegisterBenchmark("keystroke/stride 3 and 32", keystrokeToRepaint, "lane * 3", '2')->UseRealTime();
  benchmark::RegisterBenchmark("keystroke/float4 and 1024 threads", keystrokeToRepaint,
                               "#pragma bankscope element(float4) block(1024)\ntid * 1", '2')
      ->UseRealTime();
  for (const auto& [name, text, copies] : {std::tuple{"paste/15,000 sites", "s[q[lane]] = s[lane * 2];\n", 7500},
                                           {"paste/15,000 sites on one line", "s[q[lane]] = s[lane * 2]; ", 7500},
                                           {"paste/2 MB", "// a comment of just forty characters..\n", 50'000},
                                           {"paste/20 MB", "// a comment of just forty characters..\n", 500'000}}) {
    benchmark::RegisterBenchmark(name, pasteToRepaint, text, copies)->UseRealTime();
  }
  for (const auto& [name, gesture, folded] : {std::tuple{"timeline/zoom", TimelineGesture::Zoom, true},
                                              {"timeline/pan", TimelineGesture::Pan, true},
                                              {"timeline/zoom unfolded", TimelineGesture::Zoom, false},
                                              {"timeline/pan unfolded", TimelineGesture::Pan, false},
                                              {"timeline/next barrier", TimelineGesture::Step, true}}) {
    benchmark::RegisterBenchmark(name, timelineToRepaint, gesture, folded)->UseRealTime()->Iterations(288);
  }
  for (const Lesson& lesson : builtInLessons()) {
    if (runScript({lesson.name, lesson.script}).outline.constants.empty()) continue;
    benchmark::RegisterBenchmark(("slider/" + lesson.name).c_str(), sliderToRepaint, lesson)->UseRealTime();
  }
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
}
