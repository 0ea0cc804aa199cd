#include <QListWidget>
#include <QPushButton>
#include <QStandardPaths>
#include <QTableView>

#include "explore/fix/fix.h"
#include "toolchain/tools.h"
#include "window/details_panel.h"
#include "window/files/window_on_files.h"
#include "window/tables/problem_list.h"

namespace bankscope {
namespace {

using test::answering;
using testing::ElementsAre;
using testing::HasSubstr;

/// One warp stores in one wavefront. A load at a stride of 2 floats takes 2, at 8 it takes 8, and so on.
constexpr auto kernelWithHeader = R"(#pragma bankscope block(32)
#include "read.cuh"
__global__ void k(float* out) {
  __shared__ float s[1024];
  s[threadIdx.x] = out[0];
  __syncthreads();
  out[threadIdx.x] = fetch(s, threadIdx.x);
}
)";
constexpr auto readingHeader = R"(#pragma once
__device__ float fetch(const float* s, int i) {
  return s[i * 2];
}
)";

std::string headerWithStride(const QString& stride) {
  return QString(readingHeader).replace("* 2", "* " + stride).toStdString();
}

class HeaderTabs : public test::WindowOnFiles {
 protected:
  void SetUp() override {
    write("k.cu", kernelWithHeader);
    write("read.cuh", readingHeader);
  }
  void openAndEdit() {
    open("k.cu");
    user->clickTab("Code", 1);
    replaceAll("* 2", "* 8");
  }
};

TEST_F(HeaderTabs, ShowVerdictsAndAnalyseAnEditBeforeItIsSaved) {
  open("k.cu");
  EXPECT_THAT(tabs(), ElementsAre("k.cu", "read.cuh"));
  EXPECT_EQ(front(), "Script");
  user->clickTab("Code", 1);
  EXPECT_EQ(header().marks().badgeAt(3), "2-way");
  EXPECT_EQ(header().marks().badgeAt(2), "");

  goToLine(3);
  user->press(Qt::Key_End);
  user->press(Qt::Key_Left);
  user->press(Qt::Key_Left);
  user->type(" * 4");
  EXPECT_EQ(header().marks().badgeAt(3), "8-way");
  EXPECT_EQ(wavefronts(), 1 + 8);
  EXPECT_THAT(tabs(), ElementsAre("k.cu", "read.cuh •"));
  EXPECT_EQ(user->window().windowTitle(), "k.cu • – Bankscope");
  EXPECT_EQ(onDisk("read.cuh"), readingHeader);

  control(Qt::Key_S);
  EXPECT_EQ(onDisk("read.cuh"), headerWithStride("2 * 4"));
  EXPECT_THAT(tabs(), ElementsAre("k.cu", "read.cuh"));
}

TEST_F(HeaderTabs, EachHaveTheirOwnUndo) {
  openAndEdit();
  control(Qt::Key_Tab);
  ASSERT_EQ(front(), "Script");
  replaceAll("out[0]", "1");
  EXPECT_THAT(tabs(), ElementsAre("k.cu •", "read.cuh •"));
  user->clickTab("Code", 1);
  control(Qt::Key_Z);
  EXPECT_THAT(tabs(), ElementsAre("k.cu •", "read.cuh"));
  EXPECT_EQ(wavefronts(), 1 + 2);
}

TEST_F(HeaderTabs, KeepTheirMarkLineEndingsAndUndecodableBytes) {
  write("read.cuh", "\xEF\xBB\xBF// gr\xFC\xDF\r\n__device__ float fetch(const float* s, int i) { return s[i]; }\r\n");
  open("k.cu");
  user->clickTab("Code", 1);
  control(Qt::Key_End);
  user->type("// end");
  user->press(Qt::Key_Return);
  EXPECT_EQ(header().marks().badgeAt(2), "free");
  control(Qt::Key_S);
  EXPECT_EQ(
      onDisk("read.cuh"),
      "\xEF\xBB\xBF// gr\xFC\xDF\r\n__device__ float fetch(const float* s, int i) { return s[i]; }\r\n// end\r\n");
}

TEST_F(HeaderTabs, AreAskedAboutOnClosing) {
  openAndEdit();
  EXPECT_THAT(answering(QMessageBox::Cancel, [&] { user->window().close(); }), HasSubstr("changes to read.cuh?"));
  EXPECT_THAT(answering(QMessageBox::Cancel, [&] { control(Qt::Key_W); }), HasSubstr("read.cuh"));
  EXPECT_EQ(wavefronts(), 1 + 8);
  answering(QMessageBox::Discard, [&] { user->click(user->find("Close read.cuh"), {4, 4}); });
  EXPECT_THAT(tabs(), ElementsAre("k.cu"));
  EXPECT_EQ(wavefronts(), 1 + 2);
  user->choose("Headers", {"read.cuh"});
  EXPECT_EQ(header().bytes(), readingHeader);
}

TEST_F(HeaderTabs, FollowTheDiskButNotOverUnsavedText) {
  open("k.cu");
  user->clickTab("Code", 1);
  write("read.cuh", headerWithStride("4"));
  ASSERT_TRUE(QTest::qWaitFor([&] { return header().marks().badgeAt(3) == "4-way"; }, 60'000));
  EXPECT_FALSE(user->window().document().isModified());

  replaceAll("* 4", "* 8");
  answering(QMessageBox::No, [&] {
    write("read.cuh", headerWithStride("16"));
    EXPECT_TRUE(QTest::qWaitFor([] { return QApplication::activeModalWidget() != nullptr; }, 60'000));
  });
  user->settle();
  EXPECT_EQ(wavefronts(), 1 + 8);
  EXPECT_THAT(answering(QMessageBox::No, [&] { control(Qt::Key_S); }), HasSubstr("read.cuh was changed"));
  EXPECT_EQ(onDisk("read.cuh"), headerWithStride("16"));
  answering(QMessageBox::Yes, [&] { control(Qt::Key_S); });
  EXPECT_EQ(onDisk("read.cuh"), headerWithStride("8"));
}

TEST_F(HeaderTabs, ComeToTheFrontForAChosenAccessButNotWhileTheScriptHasTheKeyboard) {
  open("k.cu");
  goToLine(5);
  for (int press = 0; press < 2; ++press) user->press(Qt::Key_F8);
  EXPECT_THAT(user->verdict(), testing::StartsWith("2-way"));
  EXPECT_EQ(front(), "Script");

  auto& table = user->find<QTableView>("Accesses");
  const auto clickRowWith = [&](const QString& text) {
    const QAbstractItemModel& model = *table.model();
    for (int column = 0; column < model.columnCount(); ++column) {
      const QModelIndexList found = model.match(model.index(0, column), Qt::DisplayRole, text, 1, Qt::MatchContains);
      if (found.isEmpty()) continue;
      user->click(*table.viewport(), table.visualRect(found.front()).center());
      return;
    }
    FAIL() << "no row has " << text.toStdString();
  };
  clickRowWith("fetch(s, threadIdx.x)");
  EXPECT_EQ(front(), "read.cuh");
  EXPECT_EQ(caretLine(), 3);
  clickRowWith("s[threadIdx.x]");
  EXPECT_EQ(front(), "Script");
}

TEST_F(HeaderTabs, ComeToTheFrontForAProblem) {
  write("read.cuh", headerWithStride("2 +"));
  open("k.cu");
  ProblemList& problems = user->window().workspace().details().problems();
  QTest::mouseClick(problems.viewport(), Qt::LeftButton, {}, problems.visualItemRect(problems.item(0)).center());
  user->settle();
  EXPECT_EQ(front(), "read.cuh");
  EXPECT_EQ(caretLine(), 3);
}

TEST_F(HeaderTabs, JudgeEachCallByItsOwnRequests) {
  write("read.cuh", R"(__device__ float one(const float* s, int i) { return s[i]; }
__device__ float fetch(const float* s, int i) {
  const float near = one(s, i);
  return near + one(s, i * 4);
})");
  open("k.cu");
  user->clickTab("Code", 1);
  EXPECT_EQ(header().marks().badgeAt(3), "free");
  EXPECT_EQ(header().marks().badgeAt(4), "4-way");
  goToLine(3);
  EXPECT_THAT(user->verdict(), testing::StartsWith("No conflict"));
  goToLine(4);
  EXPECT_THAT(user->verdict(), testing::StartsWith("4-way"));
}

TEST_F(HeaderTabs, TakeAFixAsAnEditThatCanBeUndone) {
  open("k.cu");
  const std::vector<FileEdit> fix{{{pathOf("read.cuh"), readingHeader}, headerWithStride("1")}};
  EXPECT_TRUE(user->session().editFiles(fix));
  user->settle();
  EXPECT_EQ(wavefronts(), 1 + 1);
  EXPECT_EQ(onDisk("read.cuh"), readingHeader);
  EXPECT_FALSE(user->session().editFiles(fix));
  control(Qt::Key_Z);
  EXPECT_EQ(wavefronts(), 1 + 2);
}

TEST_F(HeaderTabs, SurviveAKill) {
  const QDir copies(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/unsaved", "*.json");
  openAndEdit();
  ASSERT_TRUE(QTest::qWaitFor([&] { return !QDir(copies.path(), "*.json").isEmpty(); }, 60'000));
  const std::string copy = test::contentsOf(copies.entryInfoList().front().filePath().toStdString());
  user.reset();
  test::writeFile(copies.filePath("left.json"), copy);
  user.emplace();
  EXPECT_THAT(tabs(), ElementsAre("k.cu", "read.cuh •"));
  EXPECT_EQ(wavefronts(), 1 + 8);
  EXPECT_EQ(answering(QMessageBox::No, [&] { control(Qt::Key_S); }), "");
  EXPECT_EQ(onDisk("read.cuh"), headerWithStride("8"));
}

TEST_F(HeaderTabs, OfFormat2StillOpenThoughTheirFilesAreGone) {
  const QDir copies(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/unsaved");
  copies.mkpath(".");
  test::writeFile(copies.filePath("left.json"),
                  test::contentsOf(test::sourcePath("tests/window/data/unsaved_headers.json")));
  user.emplace();
  EXPECT_THAT(tabs(), ElementsAre("pattern.cu •", "size.h •"));
  EXPECT_THAT(user->verdict(), testing::StartsWith("8-way"));
}

TEST_F(HeaderTabs, AreCompiledAsEditedOrNotAtAll) {
  if (const auto why = toolchain::whyCannotCompile()) GTEST_SKIP() << *why;
  openAndEdit();
  user->session().setCompilerSettings({});
  user->awaitCompiler();
  ASSERT_EQ(user->session().compileState(), CompileState::Exact);
  EXPECT_EQ(user->session().exact()->compiled.report.totals.all().wavefronts, 1 + 8);
  EXPECT_EQ(header().marks().badgeAt(3), "8-way");
  EXPECT_EQ(onDisk("read.cuh"), readingHeader);

  // An absolute path leads nvcc to the saved file.
  user->clickTab("Code", 0);
  replaceAll("read.cuh", folder.filePath("read.cuh"));
  user->awaitCompiler();
  EXPECT_EQ(user->session().exact(), nullptr);
  ASSERT_NE(user->session().failure(), nullptr);
  EXPECT_THAT(compileFailureOf(user->session())->text.toStdString(), HasSubstr("save it"));
}

}  // namespace
}  // namespace bankscope
