// The real window at 1680 × 980, without a display: from an input event to the end of the repaint that shows it.

#include <QApplication>
#include <QClipboard>
#include <QSlider>
#include <QStandardPaths>
#include <QTest>

#include <benchmark/benchmark.h>

#include "lessons/catalogue.h"
#include "script/script.h"
#include "window/editor/script_editor.h"
#include "window/main_window.h"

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
  window.openLesson({lesson}, 0);
  show(window);
  auto* slider = window.findChild<QSlider*>();
  const Qt::Key away = slider->value() == slider->maximum() ? Qt::Key_Left : Qt::Key_Right;
  const Qt::Key back = away == Qt::Key_Left ? Qt::Key_Right : Qt::Key_Left;
  for (bool leaving = true; state.KeepRunning(); leaving = !leaving) {
    QTest::keyClick(slider, leaving ? away : back);
    awaitRepaint(window);
  }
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
  for (const Lesson& lesson : builtInLessons()) {
    if (runScript({lesson.name, lesson.script}).outline.constants.empty()) continue;
    benchmark::RegisterBenchmark(("slider/" + lesson.name).c_str(), sliderToRepaint, lesson)->UseRealTime();
  }
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
}
