#include <QHeaderView>
#include <QLineEdit>
#include <QListWidget>
#include <QTableView>
#include <QTest>

#include <gmock/gmock.h>

#include "support/files.h"
#include "window/editor/script_editor.h"
#include "window/picture/view_canvas.h"
#include "window/support/window_driver.h"

namespace bankscope {
namespace {

using test::WindowDriver;
using testing::HasSubstr;
using testing::StartsWith;

io::WindowCall kernel(const std::string& name) { return {.file = test::dataPath("kernels/" + name + ".cu").string()}; }

std::string cellText(const QTableView& table, int row, int column) {
  return table.model()->index(row, column).data().toString().toStdString();
}

void clickRow(WindowDriver& user, const QAbstractItemView& view, int row) {
  user.click(*view.viewport(), view.visualRect(view.model()->index(row, 0)).center());
}

int caretLine(const WindowDriver& user) {
  int line = 0;
  int index = 0;
  user.editor().getCursorPosition(&line, &index);
  return line + 1;
}

/// Clicks along the strip of requests, at this height, until the step is the one wanted.
bool clickAlongStrip(WindowDriver& user, int y, const std::string& step) {
  QWidget& strip = user.find("Requests");
  for (int x = 3; x < strip.width() && user.labelText("Step") != step; x += 6) user.click(strip, {x, y});
  return user.labelText("Step") == step;
}

TEST(Kernel, CaretTableAndPictureFollowEachOther) {
  WindowDriver user(kernel("transpose"));
  const auto& table = user.find<QTableView>("Accesses");
  EXPECT_THAT(user.verdict(), StartsWith("32-way"));
  EXPECT_EQ(caretLine(user), 10);
  EXPECT_EQ(cellText(table, 2, 2), "1,056");

  clickRow(user, table, 0);
  EXPECT_EQ(user.request().op, Op::Store);
  EXPECT_EQ(caretLine(user), 8);

  user.editor().setFocus();
  for (int step = 0; step < 8 && caretLine(user) < 10; ++step) user.press(Qt::Key_Down);
  EXPECT_EQ(user.request().op, Op::Load);
  EXPECT_TRUE(table.model()->index(1, 0).data(Qt::BackgroundRole).isValid());
}

TEST(Kernel, TypingAnAccessChoosesItAndASliderLeavesCaretAndChoiceAlone) {
  WindowDriver user({.text = "constexpr int S = 8;\n__shared__ int a[1024];\na[lane * S];\n"});
  user.press(Qt::Key_End, Qt::ControlModifier);
  user.type("a[lane];");
  EXPECT_EQ(user.canvas().scene().code, "a[lane]");

  user.press(Qt::Key_Home, Qt::ControlModifier);
  user.find("S").setFocus();
  user.press(Qt::Key_Right);
  EXPECT_EQ(caretLine(user), 1);
  EXPECT_EQ(user.canvas().scene().code, "a[lane]");
}

TEST(Kernel, PresentingShowsTheChosenLine) {
  WindowDriver user(kernel("transpose"));
  user.press(Qt::Key_Home, Qt::ControlModifier);
  user.press(Qt::Key_F5);
  EXPECT_EQ(caretLine(user), 10);
}

TEST(Kernel, AShorterTextIsPaintedBeforeItIsAnalysed) {
  WindowDriver user(kernel("transpose"));
  user.session().setText("lane * 2");
  user.editor().viewport()->repaint();
  user.settle();
  EXPECT_THAT(user.verdict(), StartsWith("2-way"));
}

TEST(Kernel, TheChosenRowIsInSightAboveTheTotals) {
  WindowDriver user(kernel("sgemm_register_tile"), {1366, 700});
  const auto& table = user.find<QTableView>("Accesses");
  const QRect row = table.visualRect(table.model()->index(user.session().site().value(), 0));
  EXPECT_GE(row.top(), 0);
  EXPECT_LT(row.bottom(), table.viewport()->height() - row.height());
}

TEST(Kernel, TheTableSortsAndKeepsItsTotalLast) {
  WindowDriver user(kernel("transpose"));
  const auto& table = user.find<QTableView>("Accesses");
  QHeaderView& header = *table.horizontalHeader();
  user.click(*header.viewport(), {header.sectionViewportPosition(3) + 20, 10});
  EXPECT_EQ(cellText(table, 0, 3), "992");
  EXPECT_EQ(cellText(table, 2, 0), "one block");
}

TEST(Kernel, TheCountAsCompiledStandsBesideTheWrittenOneWhereTheyDiffer) {
  WindowDriver user(kernel("merged_stores"));
  const auto& table = user.find<QTableView>("Accesses");
  EXPECT_EQ(cellText(table, 0, 2), "128");
  EXPECT_EQ(cellText(table, 0, 4), "32");
}

TEST(Kernel, TheChosenRequestSurvivesEdits) {
  WindowDriver user(kernel("transpose"));
  user.press(Qt::Key_1, Qt::ControlModifier);
  ASSERT_TRUE(clickAlongStrip(user, 15, "y = 19"));

  std::string edited = user.text();
  edited.replace(edited.find("PAD = 0"), 7, "PAD = 1");
  edited.insert(edited.find("  for"), "  tile[0][0];\n  __syncthreads();\n");
  user.session().setText(edited);
  user.settle();
  EXPECT_EQ(user.canvas().scene().code, "tile[threadIdx.x][y]");
  EXPECT_EQ(user.labelText("Step"), "y = 19");
}

TEST(Kernel, AmongManyRequestsTheWorstIsOneKeyAway) {
  WindowDriver user({.text = "#pragma bankscope block(256)\n__shared__ int a[1024];\n"
                             "for (int i = 0; i < 2000; ++i) a[i == 1234 && warp == 5 ? lane * 32 : lane];"});
  constexpr int warpsRow = 6;
  ASSERT_TRUE(clickAlongStrip(user, warpsRow, "i = 0"));
  user.press(Qt::Key_Down, Qt::AltModifier);
  EXPECT_EQ(user.labelText("Step"), "i = 1");
  user.press(Qt::Key_F8);
  EXPECT_EQ(user.labelText("Step"), "i = 1234");

  user.press(Qt::Key_Up, Qt::AltModifier);
  EXPECT_TRUE(clickAlongStrip(user, warpsRow, "i = 1234"));
  EXPECT_THAT(user.verdict(), StartsWith("32-way"));
}

TEST(Kernel, WhatIsMissingIsAskedForAndGoesIntoTheText) {
  WindowDriver user;
  user.paste(
      "#pragma bankscope block(32)\n__global__ void k(int n) {\n  __shared__ float a[SIZE];\n  a[threadIdx.x * n] = "
      "0;\n}");
  for (const auto& [question, answer] : {std::pair{"What is SIZE?", "256"}, {"What is the argument n?", "8"}}) {
    user.find<QLineEdit>(question).setFocus();
    user.press(Qt::Key_A, Qt::ControlModifier);
    user.type(answer);
    user.press(Qt::Key_Return);
  }
  EXPECT_THAT(user.text(), testing::AllOf(HasSubstr("SIZE 256"), HasSubstr("arg(n, 8)")));
  EXPECT_THAT(user.verdict(), StartsWith("8-way"));
}

TEST(Kernel, ABareTileIsNotCalledFreeAndCanBeDeclared) {
  WindowDriver user({.text = "tile[tx][ty]"});
  EXPECT_EQ(user.verdict(), "No shared access");
  user.click("Declare");
  EXPECT_THAT(user.text(), HasSubstr("__shared__"));
  EXPECT_THAT(user.verdict(), StartsWith("32-way"));
}

TEST(Kernel, AnUnknownIndexIsNotCountedAsFree) {
  WindowDriver user({.text = "__shared__ int a[64];\na[keys[lane]] = 0;"});
  EXPECT_THAT(user.verdict(), StartsWith("Not analysed"));
  EXPECT_EQ(cellText(user.find<QTableView>("Accesses"), 0, 3), "?");
  EXPECT_EQ(cellText(user.find<QTableView>("Accesses"), 1, 3), "?");
}

TEST(Kernel, ACountThatRestsOnAnAssumptionIsMarked) {
  WindowDriver user({.text = "__shared__ int a[64];\nif (flags[lane]) a[lane] = 0;"});
  EXPECT_EQ(cellText(user.find<QTableView>("Accesses"), 0, 3), "0?");
}

TEST(Kernel, TheTotalOfAnEstimateIsMarked) {
  WindowDriver user({.text = "__shared__ float a[32];\natomicAdd(&a[lane], 1.0f);"});
  EXPECT_EQ(cellText(user.find<QTableView>("Accesses"), 1, 3), "0?");
}

TEST(Kernel, ASuggestionIsThatOfThePresentScript) {
  WindowDriver user({.text = "__global__ void k() { __shared__ int a[64]; a[threadIdx.x] = 0; }"});
  user.paste("__global__ void k() { __shared__ int a[8][32]; a[threadIdx.y][threadIdx.x] = 0; }");
  EXPECT_EQ(user.find<QLineEdit>("The block is a guess. Is it right?").text(), "32, 8");
}

TEST(Kernel, SharedBytesAreNotGivenWhileASizeIsMissing) {
  const std::string script = "__shared__ int a[32], b[N];\na[lane];\nb[lane];";
  WindowDriver user({.text = script});
  EXPECT_EQ(user.labelText("Occupancy"), "");
  user.paste(QString::fromStdString("#define N 32\n" + script));
  EXPECT_THAT(user.labelText("Occupancy"), StartsWith("256 shared bytes"));
}

TEST(Kernel, AnotherKernelCanBeChosen) {
  WindowDriver user({.text = "__global__ void one() { __shared__ int a[64]; a[threadIdx.x] = 0; }\n"
                             "__global__ void two() { __shared__ int a[64]; a[threadIdx.x * 2] = 0; }\n"});
  user.choose("Kernel", {"two"});
  EXPECT_THAT(user.text(), HasSubstr("kernel(two)"));
  EXPECT_EQ(caretLine(user), 3);
  EXPECT_THAT(user.verdict(), StartsWith("2-way"));
}

TEST(Kernel, EitherOfTwoKernelsOfOneNameCanBeChosen) {
  WindowDriver user({.text = "__global__ void k(float* x) { __shared__ int a[64]; a[threadIdx.x] = 0; }\n"
                             "__global__ void k(int* x) { __shared__ int a[64]; a[threadIdx.x * 2] = 0; }\n"});
  user.choose("Kernel", {"k(int*)"});
  EXPECT_THAT(user.verdict(), StartsWith("2-way"));
  user.choose("Kernel", {"k(float*)"});
  EXPECT_THAT(user.verdict(), HasSubstr("takes 1 wavefront"));
}

TEST(Kernel, AGuessedBlockIsMarkedUntilItIsConfirmedOrChanged) {
  const std::string script = "__global__ void k() { __shared__ int a[16][16]; a[threadIdx.x][threadIdx.y] = 0; }";
  WindowDriver user({.text = script});
  auto& block = user.find<QLineEdit>("Block");
  EXPECT_THAT(user.verdict(), StartsWith("8-way"));
  EXPECT_EQ(block.text(), "16 × 16 ?");
  EXPECT_EQ(cellText(user.find<QTableView>("Accesses"), 0, 3), "56?");
  block.setFocus();
  user.editor().setFocus();
  EXPECT_EQ(user.text(), script);
  block.setFocus();
  user.press(Qt::Key_Return);
  EXPECT_THAT(user.text(), HasSubstr("block(16, 16)"));
  EXPECT_EQ(block.text(), "16 × 16");

  user.paste(QString::fromStdString(script));
  auto& answer = user.find<QLineEdit>("The block is a guess. Is it right?");
  answer.setFocus();
  answer.selectAll();
  user.type("8x4");
  user.press(Qt::Key_Return);
  EXPECT_THAT(user.text(), HasSubstr("block(8, 4)"));
}

TEST(Kernel, AShortLongIsOffered) {
  WindowDriver user({.text = "#pragma bankscope block(32)\n__shared__ long a[32];\na[lane] = 0;"});
  user.click("Set");
  EXPECT_THAT(user.text(), HasSubstr("long_bytes(4)"));
  EXPECT_EQ(user.request().bytes, 4);
}

TEST(Kernel, ARunThatMeetsALimitStillHasAPicture) {
  WindowDriver user({.text = "__shared__ int a[64];\nint f(int n) { return f(n + 1); }\na[lane * 2] = 0;\nf(0);"});
  EXPECT_THAT(user.verdict(), StartsWith("2-way"));
  EXPECT_EQ(cellText(user.find<QTableView>("Accesses"), 1, 0), "not complete");
}

TEST(Kernel, AProblemLeadsToItsLine) {
  WindowDriver user({.text = "__shared__ int a[1024];\na[lane * 32] = 0;\n__syncthreads();\n\na[lane + 1000] = 0;\n"});
  user.editor().setCursorPosition(0, 0);
  user.clickTab("Details", 1);
  const auto& problems = user.find<QListWidget>("Problems");
  EXPECT_THAT(problems.item(0)->text().toStdString(), StartsWith("Line 5: "));
  clickRow(user, problems, 0);
  EXPECT_EQ(caretLine(user), 5);
}

TEST(Kernel, EveryGenerationIsCostedAndCanBeChosen) {
  WindowDriver user({.text = "#pragma bankscope element(char)\nlane"});
  user.clickTab("Details", 2);
  const auto& table = user.find<QTableView>("Generations");
  ASSERT_TRUE(QTest::qWaitFor([&] { return table.model()->rowCount() == 10; }));
  EXPECT_EQ(cellText(table, 0, 1), "8");
  EXPECT_EQ(cellText(table, 0, 4), "documented");
  EXPECT_EQ(cellText(table, 8, 1), "1");
  EXPECT_EQ(cellText(table, 8, 4), "verified");
  clickRow(user, table, 0);
  EXPECT_THAT(user.verdict(), StartsWith("4-way"));
}

}  // namespace
}  // namespace bankscope
