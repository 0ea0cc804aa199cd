#include "window/measuring/gpu_window.h"

#include <QMenu>
#include <QTest>

#include <gtest/gtest.h>

namespace bankscope::test {

GpuWindow::GpuWindow(std::string script, const QString& probe)
    : WindowDriver({.text = std::move(script), .probe = probe.toStdString()}) {
  finish();
}

void GpuWindow::runOnGpu() {
  click(runButton);
  finish();
}

void GpuWindow::finish() {
  EXPECT_TRUE(QTest::qWaitFor([this] { return !measuring().isRunning() && !measuring().sweeper().isBusy(); }, 60'000));
  settle();
}

std::string GpuWindow::cost() const {
  return find<PlotView>("Cycles for this request").plotLayout().picture.altText.toStdString();
}

void GpuWindow::clickMark(std::int64_t id) {
  const std::vector<PlotMark> marks = plot().plotLayout().marks;
  const auto mark = std::ranges::find(marks, id, &PlotMark::id);
  ASSERT_NE(mark, marks.end());
  click(plot(), mark->rect.center().toPoint());
}

void GpuWindow::trigger(const QString& text) {
  for (const QMenu* menu : window().findChildren<QMenu*>()) {
    for (QAction* action : menu->actions()) {
      if (!action->text().remove('&').startsWith(text)) continue;
      ASSERT_TRUE(action->isEnabled()) << text.toStdString();
      action->trigger();
      return;
    }
  }
  FAIL() << "no menu has " << text.toStdString();
}

}  // namespace bankscope::test
