#include <QDir>
#include <QImageReader>
#include <QTemporaryDir>
#include <set>

#include <gmock/gmock.h>

#include "cli/support/command.h"
#include "figure/export/embedded_script.h"
#include "figure/export/output_file.h"
#include "figure/support/scenes.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

class Render : public testing::Test {
 protected:
  std::string path(const QString& name) const { return folder_.filePath(name).toStdString(); }

  static CommandResult render(const std::string& script, Words flags) {
    flags.insert(flags.begin(), {"render", "-e", script});
    return runCommand(flags);
  }

  static std::string svg(const std::string& script, Words flags = {}) {
    flags.insert(flags.end(), {"-o", "-", "--format", "svg"});
    const CommandResult result = render(script, flags);
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }

 private:
  QTemporaryDir folder_;
};

TEST_F(Render, GivesTheSameBytesInEveryProcess) {
  for (const char* name : {"a.png", "a.svg", "a.pdf", "a.gif"}) {
    std::set<std::string> files;
    for (int run = 0; run < 3; ++run) {
      const Words call{"render", "-e", transpose, "--view", "wavefronts,cost", "--width", "700", "-o", path(name)};
      ASSERT_EQ((run == 0 ? runCommand(call) : runProgram(call)).status, 0);
      files.insert(withoutPdfDates(contentsOf(path(name))));
    }
    EXPECT_EQ(files.size(), 1U) << name;
  }
}

TEST_F(Render, ChoosesTheRequest) {
  EXPECT_THAT(svg(transpose), AllOf(HasSubstr("32-way"), HasSubstr("tile[tx][y]")));
  EXPECT_THAT(svg(transpose, {"--line", "5"}), AllOf(Not(HasSubstr("32-way")), HasSubstr("tile[y][tx]")));
  EXPECT_THAT(svg(transpose, {"--site", "1", "--warp", "2", "--step", "3"}), HasSubstr("warp 2, y = 26"));
}

TEST_F(Render, EveryChoiceChangesTheFigure) {
  std::set<std::string> figures{svg(transpose)};
  for (const Words& flags : std::vector<Words>{{"--view", "memory"},
                                               {"--view", "array"},
                                               {"--view", "bits"},
                                               {"--view", "cost"},
                                               {"--view", "wavefronts,bits"},
                                               {"--view", "wavefronts,bits", "--arrange", "row"},
                                               {"--view", "sweep", "--vary", "PAD=0..4"},
                                               {"--width", "85mm"},
                                               {"--theme", "dark"},
                                               {"--theme", "print"},
                                               {"--transparent"},
                                               {"--title", "Mine"},
                                               {"--no-title"},
                                               {"--no-explanation"},
                                               {"--listing"},
                                               {"--no-script"},
                                               {"--no-links"},
                                               {"--no-legend"},
                                               {"--worksheet"},
                                               {"--key"},
                                               {"--change", "PAD=2"},
                                               {"--fix", "1"}}) {
    EXPECT_TRUE(figures.insert(svg(transpose, flags)).second) << testing::PrintToString(flags);
  }
}

TEST_F(Render, APictureIsAlsoItsSource) {
  for (const char* name : {"a b é.png", "a b é.svg"}) {
    ASSERT_EQ(render(transpose, {"-D", "PAD=4", "--view", "memory", "--warp", "5", "-o", path(name)}).status, 0);
    EXPECT_THAT(runCommand({"analyze", path(name)}).out, HasSubstr("4-way"));
    const std::string again = path(QString("again.") + QFileInfo(name).suffix());
    ASSERT_EQ(runCommand({"render", path(name), "-o", again}).status, 0);
    EXPECT_TRUE(contentsOf(again) == contentsOf(path(name)));
  }
}

TEST_F(Render, APictureOfPlotsOrOfAFixIsDrawnAgainAsItWas) {
  for (auto [script, flags] :
       std::vector<std::pair<std::string, Words>>{{"lane * S", {"--view", "sweep", "--vary", "S=0..4"}},
                                                  {transpose, {"--view", "bits,sweep", "--vary", "PAD=0..2"}},
                                                  {transpose, {"--view", "sweep", "--vary", "PAD=0..2", "--line", "8"}},
                                                  {transpose, {"--view", "sweep", "--vary", "PAD=0..2", "--compiled"}},
                                                  {transpose, {"--view", "cost", "--change", "PAD=1"}},
                                                  {"lane * 2", {"--fix", "1"}}}) {
    flags.insert(flags.end(), {"-o", path("first.svg")});
    ASSERT_EQ(render(script, flags).status, 0);
    EXPECT_TRUE(runCommand({"render", path("first.svg"), "-o", "-", "--format", "svg"}).out ==
                contentsOf(path("first.svg")))
        << testing::PrintToString(flags);
  }
  EXPECT_THAT(runCommand({"render", path("first.svg"), "--view", "bits", "--alt-text"}).out, Not(HasSubstr("After")));
}

TEST_F(Render, PlotsWhatWasMeasured) {
  const std::string lesson = runCommand({"lessons", "transpose"}).out;
  const std::string saved = sourcePath("resources/measurements/transpose.json").string();
  EXPECT_THAT(svg(lesson, {"--view", "cost", "--measured", saved}),
              AllOf(HasSubstr(">recorded<"), HasSubstr("The GPU agrees"), HasSubstr("H100")));
  EXPECT_THAT(svg(lesson, {"--view", "agreement", "--measured", saved}),
              AllOf(HasSubstr("1,024 predicted"), HasSubstr("agrees at both sites"), HasSubstr("H100")));
  EXPECT_THAT(svg(lesson, {"--view", "sweep", "--vary", "PAD=0..1", "--measured", saved}),
              testing::ContainsRegex("PAD = 1: 64 predicted, 6[34]"));
  const CommandResult other = render("lane * 7 + 5", {"--view", "cost", "--measured", saved, "--alt-text"});
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(other.err, HasSubstr("holds no measurement"));
}

TEST_F(Render, NeverWritesOverItsScript) {
  ASSERT_TRUE(writeOutput(path("k.cu"), "lane"));
  EXPECT_EQ(runCommand({"render", path("k.cu"), "-o", path("k.cu"), "--format", "png"}).status, 2);
  EXPECT_EQ(contentsOf(path("k.cu")), "lane");
}

TEST_F(Render, WritesAFrameForEachWavefront) {
  ASSERT_EQ(render("lane * 4", {"--frames", path("slides/one")}).status, 0);
  const QDir frames(QString::fromStdString(path("slides/one")));
  ASSERT_EQ(frames.entryList(QDir::Files),
            (QStringList{"wavefront-01.png", "wavefront-02.png", "wavefront-03.png", "wavefront-04.png"}));
  const QImage first(frames.filePath("wavefront-01.png"));
  const QImage last(frames.filePath("wavefront-04.png"));
  EXPECT_EQ(first.size(), last.size());
  EXPECT_NE(first, last);
}

TEST_F(Render, SetsAnotherScriptBesideIt) {
  ASSERT_TRUE(writeOutput(path("after.cu"), "lane * 33"));
  EXPECT_THAT(render("lane * 32", {"--after", path("after.cu"), "--alt-text"}).out,
              AllOf(HasSubstr("Before · 32-way"), HasSubstr("After · No conflict"), HasSubstr("lane * 33")));
}

TEST_F(Render, SweepsAConstantThatIsNotDeclared) {
  EXPECT_THAT(svg("lane * STRIDE", {"--view", "sweep", "--vary", "STRIDE=0..64"}), HasSubstr("STRIDE"));
}

TEST_F(Render, SweepsTheCountAsCompiled) {
  // An H100 counts 64 wavefronts for this kernel as compiled, and 160 as written.
  const std::string kernel = contentsOf(test::dataPath("kernels/merged_stores.cu"));
  const Words sweep{"--view", "sweep", "--vary", "UNUSED=0..1"};
  EXPECT_THAT(svg(kernel, sweep), HasSubstr("UNUSED = 0: 160 predicted"));
  Words compiled = sweep;
  compiled.emplace_back("--compiled");
  EXPECT_THAT(svg(kernel, compiled), AllOf(HasSubstr("as compiled"), HasSubstr("UNUSED = 0: 64 predicted")));
}

TEST_F(Render, DrawsARequestAsCompiledInEveryView) {
  // nvcc makes LDS.128 of this kernel's scalar loads.
  const std::string kernel = contentsOf(test::dataPath("kernels/sgemm_register_tile.cu"));
  for (const char* view : {"wavefronts", "memory", "array", "bits"}) {
    EXPECT_THAT(svg(kernel, {"--view", view}), AllOf(HasSubstr("load, 4 bytes a lane"), Not(HasSubstr("as compiled"))));
    EXPECT_THAT(svg(kernel, {"--view", view, "--compiled"}),
                AllOf(HasSubstr("load, 16 bytes a lane"), HasSubstr("as compiled")));
  }
}

TEST_F(Render, AsCompiledAnAccessIsFoundByItsOwnLineOrSiteAfterAMerge) {
  const std::string script =
      "__shared__ float s[64];\ns[2 * tid] = in[0];\ns[2 * tid + 1] = in[1];\nout[0] = s[2 * tid];";
  for (const Words& choice : {Words{"--line", "3"}, Words{"--site", "1"}}) {
    EXPECT_THAT(svg(script, {choice[0], choice[1], "--block", "32", "--compiled"}), HasSubstr("store, 8 bytes a lane"));
  }
  const CommandResult dropped =
      render(script, {"--line", "4", "--block", "32", "--compiled", "-o", "-", "--format", "svg"});
  EXPECT_EQ(dropped.status, 2);
  EXPECT_THAT(dropped.err, HasSubstr("the optimiser does without it"));
}

TEST_F(Render, AFigureOpensAgainInItsOwnReadings) {
  const std::string kernel = contentsOf(test::dataPath("kernels/merged_stores.cu"));
  for (const auto& [flag, width] : {std::pair{"--compiled", "16 bytes"}, std::pair{"--compiled-sweep", "4 bytes"}}) {
    ASSERT_EQ(
        render(kernel, {"--view", "bits,sweep", "--vary", "X=0..1", flag, "--site", "0", "-o", path("a.svg")}).status,
        0);
    const std::string again = runCommand({"render", path("a.svg"), "-o", "-", "--format", "svg"}).out;
    EXPECT_TRUE(again == contentsOf(path("a.svg"))) << flag;
    EXPECT_THAT(again, AllOf(HasSubstr(width), HasSubstr("X = 0: 64 predicted")));
  }
}

TEST_F(Render, AWrongCallSaysWhyAndLeavesTheOldFile) {
  const std::string old = path("old.png");
  ASSERT_TRUE(writeOutput(old, "old"));
  for (auto [flags, message] :
       std::vector<std::pair<Words, std::string>>{{{"--view", "pie"}, "wavefronts"},
                                                  {{"--line", "2"}, "try 5, 8"},
                                                  {{"--warp", "8"}, "0 to 7"},
                                                  {{"--width", "7"}, "160 to 4000"},
                                                  {{"--width", "nan"}, "160 to 4000"},
                                                  {{"--scale", "0"}, "--scale"},
                                                  {{"--view", "sweep"}, "--vary"},
                                                  {{"--view", "agreement"}, "measurement"},
                                                  {{"--change", "PA=1"}, "no 'PA'"},
                                                  {{"--view", "bits,cost", "--worksheet"}, "answer"},
                                                  {{"--change", "PAD=-1"}, "the script after has an error"},
                                                  {{"--fix", "99"}, "fix"},
                                                  {{"--after", path("none.cu")}, "none.cu"},
                                                  {{"--width", "4000", "--scale", "16"}, "million"}}) {
    flags.insert(flags.end(), {"-o", old});
    const CommandResult result = render(transpose, flags);
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_EQ(render("lane +", {"-o", old}).status, 2);
  EXPECT_EQ(render("lane / 0", {"-o", path("zero.png")}).status, 1);
  EXPECT_EQ(contentsOf(old), "old");
  EXPECT_THAT(render("lane", {"-o", path("x.jpg")}).err, HasSubstr(".png, .svg or .pdf"));
  EXPECT_EQ(render("lane", {"-o", path("none/x.png")}).status, 2);
  EXPECT_EQ(render("lane", {}).status, 2);
}

TEST_F(Render, AGifOpensAgainAsTheSameAnimationOrAsAStillPicture) {
  const std::string script = "#pragma bankscope slider(S, 1, 5)\nconstexpr int S = 2;\nlane * S";
  ASSERT_EQ(render(script, {"--vary", "S", "--view", "sweep,wavefronts", "-o", path("sweep.gif")}).status, 0);
  EXPECT_EQ(QImageReader(QString::fromStdString(path("sweep.gif"))).imageCount(), 5);
  ASSERT_EQ(render(script, {"--vary", "S=1..3", "-o", path("a.gif")}).status, 0);
  ASSERT_EQ(runCommand({"render", path("a.gif"), "-o", path("b.gif")}).status, 0);
  EXPECT_TRUE(contentsOf(path("a.gif")) == contentsOf(path("b.gif")));
  EXPECT_THAT(runCommand({"render", path("a.gif"), "--alt-text"}).out, testing::StartsWith("2-way conflict"));
}

TEST_F(Render, AGifThatCannotBeMadeSaysWhy) {
  for (auto [flags, message] :
       std::vector<std::pair<Words, std::string>>{{{"--vary", "PAD=0..256"}, "257 frames"},
                                                  {{"--vary", "PA=0..2"}, "no 'PA'"},
                                                  {{"--vary", "PA"}, "no slider"},
                                                  {{"--vary", "PAD=-40..0"}, "at PAD = -40"},
                                                  {{"--vary", "PAD=0..2", "--fix", "1"}, "one value"},
                                                  {{"--vary", "PAD=0..2", "--line", "2"}, "try 5, 8"},
                                                  {{"--scale", "8"}, "million"},
                                                  {{"--view", "cost"}, "no frames"},
                                                  {{"--worksheet"}, "no frames"},
                                                  {{"--transparent"}, "background"},
                                                  {{"--frames", path("slides")}, "--frames"}}) {
    flags.insert(flags.end(), {"-o", path("none.gif")});
    const CommandResult result = render(transpose, flags);
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(path("none.gif")));
  EXPECT_THAT(render(transpose, {"--vary", "PAD=0..2", "-o", path("a.png")}).err, HasSubstr("or for a GIF"));
}

TEST_F(Render, AGifOfValuesWithABugIsDrawnAndReported) {
  const CommandResult result =
      render("__shared__ float a[64];\na[lane * S];", {"--vary", "S=1..3", "-o", path("a.gif")});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("at S = 3 the script has an error on line 2"));
  EXPECT_EQ(QImageReader(QString::fromStdString(path("a.gif"))).imageCount(), 3);
}

TEST_F(Render, AHandoutHasEachStudentsPagesAndAKeyForThemAll) {
  ASSERT_TRUE(writeOutput(path("a.cu"), transpose));
  ASSERT_TRUE(writeOutput(path("b.cu"), "constexpr int STRIDE = 2;\nlane * STRIDE"));
  const CommandResult result = runCommand({"handout", path("a.cu"), path("b.cu"), "--questions", "2", "--students", "3",
                                           "--paper", "letter", "-o", path("sheets.pdf"), "--key", path("key.pdf")});
  ASSERT_EQ(result.status, 0) << result.err;
  const auto letterPagesIn = [&](const char* name) {
    return QByteArray::fromStdString(contentsOf(path(name))).count("/MediaBox [0 0 612.000000 792.000000]");
  };
  EXPECT_EQ(letterPagesIn("sheets.pdf"), 3);
  EXPECT_EQ(letterPagesIn("key.pdf"), 4);
  EXPECT_THAT(runCommand({"handout", "-e", "lane", "-o", path("same.pdf")}).err, HasSubstr("are the same"));
}

TEST_F(Render, AHandoutThatCannotBeMadeSaysWhy) {
  for (auto [flags, message] :
       std::vector<std::pair<Words, std::string>>{{{"--questions", "19"}, "18"},
                                                  {{"--students", "301"}, "300"},
                                                  {{"--seed", "999999999", "--students", "2"}, "last student"},
                                                  {{"--key", path("none.pdf")}, "a file each"},
                                                  {{"--key", path("key.png")}, ".pdf"},
                                                  {{"--line", "3"}, "your own"},
                                                  {{path("none.cu")}, "none.cu"},
                                                  {{"-e", "lane +"}, "did not run"},
                                                  {{"-e", "__shared__ int a[4];\na[lane];"}, "error on line 2"}}) {
    flags.insert(flags.begin(), {"handout", "-o", path("none.pdf")});
    const CommandResult result = runCommand(flags);
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(path("none.pdf")));
}

TEST_F(Render, AScriptWithABugIsDrawnAndReported) {
  const CommandResult result =
      render("__shared__ float a[16];\na[lane];", {"--view", "memory,array", "-o", path("bug.png")});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("out-of-bounds"));
  EXPECT_TRUE(isPicture(contentsOf(path("bug.png"))));
}

}  // namespace
}  // namespace bankscope::test
