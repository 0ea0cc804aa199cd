#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QSemaphore>
#include <QSettings>
#include <QTableView>
#include <QTest>
#include <atomic>

#include <gmock/gmock.h>

#include "pipeline/analyze.h"
#include "support/files.h"
#include "support/traces.h"
#include "toolchain/tools.h"
#include "window/editor/script_editor.h"
#include "window/support/window_driver.h"

namespace bankscope {
namespace {

using test::WindowDriver;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// Line 4 stores, and line 6 loads at a stride of 2: one wavefront and two.
constexpr auto plainKernel = R"(#pragma bankscope block(32)
__global__ void k(float* out) {
  __shared__ float s[1024];
  s[threadIdx.x * 1] = 1;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * 2];
})";

/// The source reader finds no access here.
constexpr auto libraryKernel = R"(#pragma bankscope block(32)
#include <library/tiles.hpp>
__global__ void k(float* out) {
  library::fill(out);
  __syncthreads();
  library::read(out);
})";

/// Stands in for the toolkit. Its kernel has a store from line 4, and at its end two loads and a bulk copy, all inlined
/// from a header into line 6. A text with "oops" in it does not compile.
class FakeCompiler {
 public:
  int loadStride = 2;
  std::uint32_t instructions = 40;
  std::atomic<int> runs = 0;
  /// Each run waits for one.
  QSemaphore gate{1000};

  Analyzer analyzer() {
    return {[this](const SourceFile& script, const ScriptOptions& options, const std::stop_token& stop) {
      // Each fix is compiled too, and has a helper.
      if (script.text.find("__forceinline__") != std::string::npos) return compile(analyze(script, options));
      ++runs;
      while (!stop.stop_requested() && !gate.tryAcquire(1, 5)) {
      }
      return compile(analyze(script, options));
    }};
  }

  void hold() { gate.acquire(gate.available()); }

 private:
  Analysis compile(Analysis analysis) const {
    test::HandTrace hand;
    hand.header = {.reader = Reader::MachineCode, .compiler = "nvcc 13.0", .sources = analysis.written.trace.sources};
    hand.header.launch.registers = 255;
    Sources& sources = hand.header.sources;
    if (const std::size_t at = analysis.script.text.find("oops"); at != std::string::npos) {
      const Location place{.file = 0, .line = lineColumnAt(analysis.script.text, at).line};
      hand.header.diagnostics = {{Severity::Error, DiagnosticCode::Compile, "<b>oops</b> is undefined", place}};
      return withCompiled(std::move(analysis), hand.finish());
    }
    const Location inLibrary{.file = sources.files.size(), .line = 900, .caller = sources.calls.size()};
    sources.files.push_back({"library/tiles.hpp"});
    sources.calls.push_back({.file = 0, .line = 6});

    sass::Listing listing{.kernels = {{}}};
    std::vector<sass::ListedInstruction>& code = listing.kernels.front().code;
    for (std::uint32_t i = 0; i < instructions; ++i) code.push_back({16 * i, "NOP", {.file = 0, .line = 5}});
    const auto access = [&](std::uint32_t index, const char* text, Op op, const Location& place, int stride) {
      code[index] = {16 * index, text, place};
      hand.issue(hand.builder.addSite({.location = place, .text = text, .op = op, .pc = 16 * index}), 0, stride);
    };
    access(1, "STS [R0], R1", Op::Store, {.file = 0, .line = 4}, 1);
    access(instructions - 3, "LDS R2, [R0]", Op::Load, inLibrary, 1);
    access(instructions - 2, "LDS R3, [R4]", Op::Load, inLibrary, loadStride);
    code.back() = {code.back().pc, "UBLKCP.S.G [UR4], [UR8]", inLibrary};
    hand.header.uncosted = {{inLibrary, code.back().text, code.back().pc, 1}};
    analysis = withCompiled(std::move(analysis), hand.finish());
    analysis.listing = std::make_shared<const sass::Listing>(std::move(listing));
    return analysis;
  }
};

class Compiling : public testing::Test {
 protected:
  void TearDown() override { QSettings().clear(); }

  void start(const char* script) {
    user.emplace(io::WindowCall{.text = script});
    user->session().setSlowReader(compiler.analyzer());
    user->settle();
  }
  void finish() {
    compiler.gate.release(1000);
    user->awaitCompiler();
  }
  std::string status() const { return user->find<QPushButton>("Exact count").text().toStdString(); }
  std::string switchText() const { return user->find<QPushButton>("As compiled").text().toStdString(); }
  QListView& code() const { return user->find<QListView>("Machine code"); }
  std::string currentInstruction() const { return code().currentIndex().data().toString().toStdString(); }
  int caretLine() { return lineColumnAt(user->text(), user->editor().caret()).line; }
  void clickRow(QAbstractItemView& view, int row) {
    view.scrollTo(view.model()->index(row, 0));
    user->click(*view.viewport(), view.visualRect(view.model()->index(row, 0)).center());
  }

  FakeCompiler compiler;
  std::optional<WindowDriver> user;
};

TEST_F(Compiling, TheExactCountReplacesTheEstimateAndNothingMoves) {
  compiler.loadStride = 8;
  compiler.hold();
  start(plainKernel);
  user->press(Qt::Key_1, Qt::ControlModifier);
  EXPECT_EQ(status(), "Compiling, for the exact count…");
  EXPECT_EQ(switchText(), "As compiled · estimate");
  EXPECT_THAT(user->column("wavefr"), ElementsAre("1", "2", "3"));
  const auto places = [&] {
    std::vector<QRect> all;
    for (const char* name : {"Script", "Picture", "As compiled", "Block"}) {
      all.emplace_back(user->find(name).mapTo(&user->window(), QPoint()), user->find(name).size());
    }
    return all;
  };
  const std::vector<QRect> before = places();

  finish();
  EXPECT_EQ(switchText(), "As compiled ✓ nvcc 13.0");
  EXPECT_EQ(status(), "nvcc 13.0: 10 wavefronts. The estimate was 3.");
  // The two loads of line 6 are one row, under the name that the source gives them.
  EXPECT_THAT(user->column("site"),
              ElementsAre("store s[threadIdx.x * 1]", "load  s[threadIdx.x * 2]", "UBLKCP, not costed", "one block"));
  EXPECT_THAT(user->column("wavefr"), ElementsAre("1", "9", "–", "10"));
  EXPECT_THAT(user->verdict(), StartsWith("8-way"));
  EXPECT_EQ(places(), before);
  // A warp takes 256 × 32 of the 65,536 registers.
  EXPECT_THAT(user->labelText("Occupancy"), HasSubstr("255 registers · 8 blocks"));

  clickRow(user->find<QTableView>("Accesses"), 0);
  user->click("Exact count");
  EXPECT_EQ(caretLine(), 6);
  user->click("As written");
  EXPECT_THAT(user->column("comp"), ElementsAre("1", "9", "10"));
}

TEST_F(Compiling, TypingDropsTheExactCountAtOnceAndCompilesOnlyAfterAPause) {
  start(plainKernel);
  finish();
  const int runs = compiler.runs;
  compiler.hold();
  user->press(Qt::Key_End, Qt::ControlModifier);
  user->type(" // a remark");
  EXPECT_EQ(switchText(), "As compiled · estimate");
  EXPECT_THAT(user->column("wavefr"), ElementsAre("1", "2", "3"));
  finish();
  EXPECT_EQ(compiler.runs, runs + 1);
  EXPECT_THAT(user->column("wavefr"), ElementsAre("1", "3", "–", "4"));
}

TEST_F(Compiling, TheResultForAnOlderTextIsNeverShown) {
  compiler.hold();
  start(plainKernel);
  ASSERT_TRUE(QTest::qWaitFor([&] { return compiler.runs == 1; }));
  std::vector<std::string> exactTexts;
  Session& session = user->session();
  QObject::connect(&session, &Session::analysed, &session, [&] {
    if (session.analysis()->isExact()) exactTexts.push_back(session.analysis()->script.text);
  });
  user->press(Qt::Key_End, Qt::ControlModifier);
  user->type(" ");
  finish();
  EXPECT_THAT(exactTexts, ElementsAre(user->text()));
}

TEST_F(Compiling, AnEstimateThatMissesAllConflictsGivesNoFixAndNoSweepUntilAsked) {
  start(QString(plainKernel)
            .replace("* 2]", "* S]")
            .replace("(32)", "(32) slider(S, 1, 3)")
            .replace("__global__", "const int S = 1; __global__")
            .toUtf8()
            .constData());
  finish();
  Measuring& measuring = user->window().measuring();
  EXPECT_FALSE(measuring.sweepPlot());
  EXPECT_EQ(compiler.runs, 1);
  user->clickTab("Details", 1);
  const auto says = [&](const QString& text) {
    return std::ranges::any_of(user->find("Fixes").findChildren<QLabel*>(),
                               [&](const QLabel* label) { return label->text().contains(text); });
  };
  EXPECT_TRUE(QTest::qWaitFor([&] { return says("the machine code does not show which array"); }));

  user->clickTab("Details", 3);
  user->click("Cancel or restart the sweep");
  ASSERT_TRUE(QTest::qWaitFor([&] { return measuring.sweepPlot().has_value(); }));
  // The stand-in's three instructions take 1, 1 and 2 cycles at any value.
  EXPECT_THAT(measuring.sweepPlot()->bars,
              testing::AllOf(testing::SizeIs(3), testing::Each(testing::Field(&SweepBar::cycles, 4))));
}

TEST_F(Compiling, ExpressionsAndLessonsAreLeftAlone) {
  start("");
  const auto isPlain = [&] {
    return !user->lookFor("Code") && !user->lookFor("Exact count") &&
           user->session().compileState() == CompileState::Unwanted;
  };
  for (const QChar key : QString("if (lane < 8) a[lane * 2] = 0")) {
    user->type(key);
    EXPECT_TRUE(isPlain()) << user->text();
  }
  test::answering(QMessageBox::Discard, [&] { user->choose("Lessons", {"7. "}); });
  ASSERT_NE(user->session().analysis()->outline.form, Form::Expression);
  EXPECT_TRUE(isPlain());
  EXPECT_EQ(compiler.runs, 0);

  user->paste(QString(plainKernel).replace("void k(", "void my_own("));
  finish();
  EXPECT_EQ(compiler.runs, 1);
}

TEST_F(Compiling, AnErrorOfNvccDoesNotHideWhatTheSourceReaderCounts) {
  start(plainKernel);
  user->paste(QString(plainKernel).replace("__syncthreads();", "__syncthreads(); // oops"));
  finish();
  EXPECT_EQ(status(), "No exact count. Line 5: nvcc: <b>oops</b> is undefined");
  EXPECT_EQ(user->lookFor("Error"), nullptr);
  EXPECT_THAT(user->verdict(), StartsWith("2-way"));
  user->clickTab("Details", 2);
  auto& problems = user->find<QListWidget>("Problems");
  ASSERT_EQ(problems.item(0)->text(), "Line 5: nvcc: <b>oops</b> is undefined");
  clickRow(problems, 0);
  EXPECT_EQ(caretLine(), 5);
}

TEST_F(Compiling, AKernelThatOnlyTheMachineCodeShowsHasNoErrorAndNoStaleCount) {
  compiler.hold();
  start(libraryKernel);
  EXPECT_EQ(user->verdict(), "Compiling…");
  finish();
  EXPECT_THAT(user->verdict(), StartsWith("2-way"));
  EXPECT_FALSE(user->find("As written").isEnabled());
  EXPECT_EQ(user->lookFor("Error"), nullptr);
  EXPECT_EQ(caretLine(), 6);
  clickRow(user->find<QTableView>("Accesses"), 0);

  compiler.hold();
  user->editor().setFocus();
  user->press(Qt::Key_End);
  user->type(" ");
  EXPECT_EQ(user->verdict(), "Compiling…");
  EXPECT_THAT(user->column("wavefr"), ElementsAre("…", "…", "–", "…"));
  finish();
  EXPECT_EQ(user->request().op, Op::Store);

  user->type("oops");
  finish();
  EXPECT_EQ(user->labelText("Error"), "Line 4: nvcc: <b>oops</b> is undefined");
  EXPECT_THAT(user->column("wavefr"), ElementsAre("…", "…", "–", "…"));
}

TEST_F(Compiling, MachineCodeSourceTableAndPictureFollowEachOther) {
  compiler.instructions = 20'000;
  start(plainKernel);
  finish();
  user->clickTab("Code", 1);
  ASSERT_EQ(code().model()->rowCount(), 20'000);
  EXPECT_EQ(currentInstruction(), "4e1e0  LDS R3, [R4]");
  EXPECT_TRUE(code().viewport()->rect().intersects(code().visualRect(code().currentIndex())));
  EXPECT_EQ(user->labelText("Source of the instruction"), "Line 6: out[threadIdx.x] = s[threadIdx.x * 2];");

  code().setFocus();
  user->press(Qt::Key_Up);
  EXPECT_EQ(user->request(), test::strided(Op::Load, 4, 1));
  user->press(Qt::Key_Up);
  EXPECT_EQ(caretLine(), 5);
  clickRow(user->find<QTableView>("Accesses"), 0);
  EXPECT_EQ(currentInstruction(), "0010  STS [R0], R1");
  EXPECT_EQ(caretLine(), 4);

  user->click("Shared only");
  std::vector<std::string> verdicts;
  for (int row = 0; row < code().model()->rowCount(); ++row) {
    verdicts.push_back(code().model()->index(row, 0).data(Qt::AccessibleDescriptionRole).toString().toStdString());
  }
  EXPECT_THAT(verdicts, ElementsAre("free", "free", "2-way", "not costed"));
  clickRow(code(), 2);
  user->press(Qt::Key_C, Qt::ControlModifier);
  EXPECT_EQ(QApplication::clipboard()->text(), "4e1e0  LDS R3, [R4]");
  user->press(Qt::Key_M, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_TRUE(user->editor().hasFocus());
  EXPECT_EQ(caretLine(), 6);
}

TEST_F(Compiling, ThePreferencesSayWhatIsMissingAndAreKept) {
  start(plainKernel);
  user->session().setCompilerSettings({.nvcc = "/nowhere/nvcc"});
  user->settle();
  EXPECT_EQ(status(), "Exact counts need nvcc. See how to get it…");
  EXPECT_EQ(user->lookFor("Code"), nullptr);
  EXPECT_EQ(user->session().readingKind(), ReadingKind::Written);

  user->click("Exact count");
  EXPECT_THAT(user->labelText("Tools"), HasSubstr("/nowhere/nvcc"));
  QTest::keyClick(&user->find<QCheckBox>("Compile"), Qt::Key_Space);
  QTest::keyClicks(&user->find("More options"), "-DN=4");
  QTest::keyClick(&user->find("More options"), Qt::Key_Return);
  user->settle();
  EXPECT_EQ(user->lookFor("Exact count"), nullptr);
  EXPECT_FALSE(CompilerSettings::load().enabled);
  EXPECT_THAT(CompilerSettings::load().tools().nvccOptions, ElementsAre("-DN=4"));
}

TEST_F(Compiling, TheRealToolkitGivesTheProfilersCount) {
  if (const auto why = toolchain::whyCannotCompile()) GTEST_SKIP() << *why;
  user.emplace(io::WindowCall{.file = test::dataPath("kernels/transpose.cu").string()});
  user->session().setCompilerSettings({});
  user->awaitCompiler();
  // An H100 counts 32 wavefronts for the stores, and 1,024 for the loads.
  EXPECT_THAT(user->column("wavefr"), ElementsAre("32", "1,024", "1,056"));
  EXPECT_THAT(status(), HasSubstr("1,056 wavefronts, as estimated"));
}

}  // namespace
}  // namespace bankscope
