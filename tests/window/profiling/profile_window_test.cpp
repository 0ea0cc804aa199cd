#include <QFileDialog>
#include <QLineEdit>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>

#include <gmock/gmock.h>

#include "support/files.h"
#include "window/profiling/profile_panel.h"
#include "window/support/window_driver.h"
#include "window/support/write_file.h"
#include "window/tables/row_table.h"
#include "window/workspace.h"

namespace bankscope {
namespace {

using testing::HasSubstr;

/// In a block of 32 × 8, the load is 32-way in each of 8 warps.
constexpr auto columnKernel = R"(__global__ void column(float* out) {
  __shared__ float s[32][32];
  s[threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x][threadIdx.y];
}
)";

constexpr auto columnPage =
    R"csv("ID","Kernel Name","Block Size","Grid Size","CC",)csv"
    R"csv("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum","l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"
"","","","","","",""
"0","column(float *)","(32, 8, 1)","(100, 50, 1)","9.0","1,241,000","1,281,000"
)csv";

class ProfileInWindow : public testing::Test {
 protected:
  void TearDown() override { QSettings().clear(); }

  QString add(const QString& name, const std::string& text) const {
    test::writeFile(folder.filePath(name), text);
    return folder.filePath(name);
  }

  static std::string headlineIn(test::WindowDriver& user) {
    EXPECT_TRUE(QTest::qWaitFor([&] { return !user.window().workspace().profile().isReading(); }));
    for (int round = 0; round < 2; ++round) user.settle();
    return user.labelText("What the profile shows");
  }

  QTemporaryDir folder;
};

TEST_F(ProfileInWindow, GivesTheLaunchAsOneUndoStepAndFollowsEdits) {
  test::WindowDriver user({.file = add("column.cu", columnKernel).toStdString()});
  user.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
  auto* dialog = user.window().findChild<QFileDialog*>();
  ASSERT_NE(dialog, nullptr);
  dialog->findChild<QLineEdit*>("fileNameEdit")->setText(add("report.csv", columnPage));
  QTest::keyClick(dialog, Qt::Key_Return);

  // 5,000 blocks have 8 loads with 31 conflicts each.
  EXPECT_EQ(headlineIn(user), "The layout explains 1,240,000 of the profiler's 1,241,000 conflicts.");
  EXPECT_THAT(user.labelText("The profile in words"), HasSubstr("line 6"));
  EXPECT_THAT(user.text(), HasSubstr("block(32, 8) grid(100, 50)"));

  user.window().activateWindow();
  user.press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(user.text(), columnKernel);
  EXPECT_EQ(headlineIn(user), "Not compared");
  user.click("Close Profile");
  EXPECT_EQ(user.lookFor("Profile"), nullptr);
}

TEST_F(ProfileInWindow, OpenedFirstWaitsForItsKernel) {
  test::WindowDriver user({.file = add("report.csv", columnPage).toStdString()});
  EXPECT_EQ(headlineIn(user), "Open the profiled kernel");
  user.window().document().open(add("other.cu", "__global__ void other() { __shared__ int s[32]; s[0] = 1; }"));
  EXPECT_EQ(headlineIn(user), "Not compared");
  EXPECT_THAT(user.labelText("The profile in words"), HasSubstr("another kernel"));

  user.window().document().open(add("column.cu", columnKernel));
  EXPECT_THAT(headlineIn(user), HasSubstr("explains 1,240,000"));
  EXPECT_EQ(user.lookFor("Open the Kernel…"), nullptr);
}

TEST_F(ProfileInWindow, ARowOfASourcePageChoosesItsInstruction) {
  test::WindowDriver user({.file = test::dataPath("sass/wmma_tile.sm_90.sass"),
                           .options = {.settings = {{"block", "128"}, {"arg", "3, 128"}}},
                           .profile = test::dataPath("profiles/wmma_tile.csv")});
  EXPECT_EQ(headlineIn(user), "The layout explains all of the profiler's 5,376 wavefronts.");
  user.find<RowTable>("Profiled accesses").setFocus();
  // The instructions with conflicts come first, and only the stores have none.
  for (int row = 0; row < 22; ++row) user.press(Qt::Key_Down);
  EXPECT_THAT(user.session().reading().trace.sites[*user.session().site()].text, HasSubstr("STS"));
}

}  // namespace
}  // namespace bankscope
