#include <QHeaderView>
#include <QSettings>
#include <QTableView>
#include <QTest>

#include <gmock/gmock.h>

#include "support/files.h"
#include "toolchain/tools.h"
#include "window/editor/script_editor.h"
#include "window/measuring/gpu_window.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

class CallRows : public testing::Test {
 protected:
  void TearDown() override { QSettings().clear(); }

  void clickRow(int row) {
    const auto& table = ui.find<QTableView>("Accesses");
    ui.click(*table.viewport(), table.visualRect(table.model()->index(row, 0)).center());
  }
  int caretLine() { return lineColumnAt(ui.text(), ui.editor().caret()).line; }
  int stride() const { return static_cast<int>(ui.request().address[1] - ui.request().address[0]) / 4; }

  /// Whether the badge of a line has a conflict's colour.
  bool hasConflictBadge(int line) {
    ScriptEditor& editor = ui.editor();
    const QImage image = editor.viewport()->grab().toImage();
    const long row = editor.SendScintilla(ScriptEditor::SCI_VISIBLEFROMDOCLINE, line - 1);
    const int y = static_cast<int>(row) * editor.textHeight(0) + editor.textHeight(0) / 2;
    return image.pixelColor(image.width() - 12, y) == ui.session().theme().conflict;
  }

  GpuWindow ui{contentsOf(dataPath("calls/helper_site.cu"))};
};

TEST_F(CallRows, EachCallHasItsOwnCountsAndItsOwnBadge) {
  EXPECT_THAT(ui.column("site"), ElementsAre(StartsWith("store put(base + threadIdx.x * 4,"),
                                             StartsWith("store put(base + 4096"), "load  s[threadIdx.x]", "one block"));
  EXPECT_THAT(ui.column("line"), ElementsAre("8", "9", "11", ""));
  EXPECT_THAT(ui.column("wavefronts"), ElementsAre("1", "32", "1", "34"));
  EXPECT_EQ(caretLine(), 9);
  EXPECT_TRUE(hasConflictBadge(9));
  EXPECT_FALSE(hasConflictBadge(8));
  EXPECT_FALSE(hasConflictBadge(4));

  ui.runOnGpu();
  ui.clickTab("Details", 0);
  EXPECT_THAT(ui.column("measured"),
              ElementsAre(StartsWith("1.0"), StartsWith("32."), StartsWith("1.0"), StartsWith("34.")));
}

TEST_F(CallRows, ARowOrTheCaretChoosesARequestOfThatCall) {
  clickRow(0);
  EXPECT_EQ(stride(), 1);
  EXPECT_EQ(caretLine(), 8);
  ui.editor().setFocus();
  ui.press(Qt::Key_Down);
  EXPECT_EQ(stride(), 32);
  ui.press(Qt::Key_Up);
  EXPECT_EQ(stride(), 1);
  ui.press(Qt::Key_End);
  ui.type(" ");
  EXPECT_EQ(stride(), 1);
  ui.click("As compiled");
  EXPECT_EQ(stride(), 1);
}

TEST_F(CallRows, SeveralAccessesOfACallStandUnderItInAnyOrder) {
  ui.paste(R"(#pragma bankscope block(32)
__device__ void twice(volatile int* s, int i) { s[i] += 1; }
__global__ void k() {
  __shared__ int s[256];
  twice(s, threadIdx.x * 2);
  __syncthreads();
  twice(s, threadIdx.x * 8);
})");
  const auto rowsOf = [](const char* first, const char* second) {
    return ElementsAre(first, "   load  s[i]", "   store s[i]", second, "   load  s[i]", "   store s[i]", "one block");
  };
  EXPECT_THAT(ui.column("site"), rowsOf("twice(s, threadIdx.x * 2)", "twice(s, threadIdx.x * 8)"));
  EXPECT_THAT(ui.column("wavefronts"), ElementsAre("4", "2", "2", "16", "8", "8", "20"));

  clickRow(3);
  EXPECT_EQ(stride(), 8);
  ui.press(Qt::Key_Up);
  EXPECT_EQ(stride(), 2);
  EXPECT_EQ(ui.request().op, Op::Store);

  QHeaderView& header = *ui.find<QTableView>("Accesses").horizontalHeader();
  ui.click(*header.viewport(), {header.sectionViewportPosition(3) + 20, 10});
  EXPECT_THAT(ui.column("site"), rowsOf("twice(s, threadIdx.x * 8)", "twice(s, threadIdx.x * 2)"));
}

TEST_F(CallRows, TheCountAsCompiledIsThatOfTheCall) {
  ui.paste(R"(#pragma bankscope block(32)
__device__ float get(const float* s, int i) { return s[i]; }
__global__ void k(float* out) {
  __shared__ float s[256];
  out[threadIdx.x] = get(s, threadIdx.x * 8) +
                     get(s, threadIdx.x * 8);
})");
  // The second load is of the same address, so the optimiser drops it.
  EXPECT_THAT(ui.column("wavefronts"), ElementsAre("8", "8", "16"));
  EXPECT_THAT(ui.column("compiled"), ElementsAre("8", "0", "8"));
}

TEST_F(CallRows, MachineCodeIsListedByCallToo) {
  if (const auto why = toolchain::whyCannotCompile()) GTEST_SKIP() << *why;
  ui.session().setCompilerSettings({});
  ui.awaitCompiler();
  ASSERT_TRUE(ui.session().analysis()->isExact());
  EXPECT_THAT(ui.column("line"), ElementsAre("8", "9", "11", ""));
  EXPECT_THAT(ui.column("wavefronts"), ElementsAre("1", "32", "1", "34"));
  EXPECT_THAT(ui.column("site")[1], StartsWith("store put(base + 4096"));
  clickRow(0);
  EXPECT_EQ(stride(), 1);
  EXPECT_EQ(caretLine(), 8);
  ui.click("As written");
  EXPECT_EQ(stride(), 1);
}

}  // namespace
}  // namespace bankscope::test
