#include <gmock/gmock.h>

#include "figure/choice.h"
#include "figure/heading.h"
#include "figure/lanes.h"
#include "figure/support/scenes.h"
#include "figure/views/lane_bits.h"
#include "support/files.h"
#include "support/records.h"
#include "support/traces.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using enum views::LaneBitEffect;

TEST(Choice, TakesTheCostliestRequestAmongThoseChosen) {
  const Analysis analysis = analysisOf(transpose);
  const auto chosen = [&](const RequestChoice& choice) {
    return choiceOf(analysis, ReadingKind::Written, costliestRequest(analysis, choice).value());
  };
  EXPECT_EQ(chosen({}), (RequestChoice{.site = 1, .warp = 0, .step = 0}));
  EXPECT_EQ(chosen({.line = 5}), (RequestChoice{.site = 0, .warp = 0, .step = 0}));
  EXPECT_EQ(chosen({.warp = 3, .step = 2}), (RequestChoice{.site = 1, .warp = 3, .step = 2}));
  EXPECT_EQ(bankscope::sceneOf(analysis.written, *costliestRequest(analysis, {.warp = 3, .step = 2})).place,
            "warp 3, y = 19");
}

TEST(Choice, SaysWhatThereIsInstead) {
  const Analysis analysis = analysisOf(transpose);
  EXPECT_THAT(costliestRequest(analysis, {.line = 2}).error(), HasSubstr("try 5, 8"));
  EXPECT_THAT(costliestRequest(analysis, {.site = 2}).error(), HasSubstr("0 to 1"));
  EXPECT_THAT(costliestRequest(analysis, {.warp = 8}).error(), HasSubstr("0 to 7"));
  EXPECT_THAT(costliestRequest(analysis, {.step = 4}).error(), HasSubstr("0 to 3"));
}

/// Machine code for a script that the source reader cannot count: a load on each of these lines, at a stride of its
/// line.
Analysis machineCodeOf(const std::string& script, const std::vector<int>& lines) {
  Analysis analysis = analysisOf(script);
  HandTrace hand;
  hand.header = {.reader = Reader::MachineCode, .compiler = "nvcc 13.0", .sources = analysis.written.trace.sources};
  for (const int line : lines) hand.issue(hand.site(Op::Load, 4, {.file = 0, .line = line}), 0, line);
  return withCompiled(std::move(analysis), hand.finish());
}

TEST(Choice, FollowsALineOfMachineCodeThroughAnEdit) {
  const std::string script = "__global__ void k() {\n  a();\n  b();\n  c(;\n}";
  const Analysis before = machineCodeOf(script, {2, 4});
  ASSERT_FALSE(before.hasWritten());
  const RequestChoice choice{.reading = ReadingKind::Compiled, .site = 0};
  EXPECT_EQ(choiceAfterEdit(machineCodeOf("\n" + script, {2, 3, 5}), before, choice).site, 1);
  EXPECT_THAT(costliestRequest(before, {.reading = ReadingKind::Compiled, .line = 3}).error(), HasSubstr("try 2, 4"));
  const QString caption = captionOf(bankscope::sceneOf(before.compiled, 0), AnswerMode::Shown);
  EXPECT_THAT(caption.toStdString(), testing::EndsWith("as compiled by nvcc 13.0"));
}

TEST(Scene, FindsTheColumnsThatNothingTouches) {
  const SceneArray tile = sceneOf("__shared__ float t[32][36];\nfor (int y = 0; y < 32; ++y) t[lane][y];").arrays[0];
  EXPECT_EQ(tile.pitch, 36U);
  EXPECT_EQ(tile.padding, 4U);
  EXPECT_FALSE(tile.pads(31 * 4));
  EXPECT_TRUE(tile.pads(32 * 4));

  const SceneArray flat =
      sceneOf("__shared__ float t[33 * 8];\nfor (int y = 0; y < 8; ++y) t[y * 33 + lane];").arrays[0];
  EXPECT_EQ(flat.pitch, 33U);
  EXPECT_EQ(flat.padding, 1U);
}

TEST(Scene, DoesNotTakeAStrideOrOneColumnForPadding) {
  EXPECT_FALSE(sceneOf("__shared__ float t[64];\nt[lane * 2];").arrays[0].isPadded());
  EXPECT_FALSE(sceneOf("__shared__ float t[32][32];\nt[lane][0];").arrays[0].isPadded());
  EXPECT_FALSE(sceneOf("__shared__ float t[128];\nt[lane];\nt[lane * 2];").arrays[0].isPadded());
}

TEST(Scene, MarksTheHolesOfAStruct) {
  const SceneArray items = sceneOf("struct S { char c; double d; };\n__shared__ S s[32];\ns[lane].d;").arrays[0];
  EXPECT_FALSE(items.pads(0));
  EXPECT_TRUE(items.pads(4));
  EXPECT_FALSE(items.pads(8));
}

TEST(Scene, RecognisesASwizzleAndNothingElse) {
  const auto swizzle = [](const std::string& access) {
    return sceneOf("__shared__ float t[32][32];\nfor (int y = 0; y < 32; ++y) { " + access + " }").swizzle;
  };
  EXPECT_EQ(swizzle("t[y][lane ^ y] = 0; t[lane][y ^ lane];").value().columnText(), "c ^ (r % 32)");
  EXPECT_EQ(swizzle("t[lane][y ^ (lane / 2 % 8 * 4)];").value().columnText(), "c ^ (r / 2 % 8 * 4)");
  EXPECT_EQ(swizzle("t[lane][lane];"), std::nullopt);
  EXPECT_EQ(swizzle("t[y][lane ^ 1]; t[lane][y];"), std::nullopt);
  EXPECT_EQ(swizzle("t[lane][y ^ lane]; t[lane][y];"), std::nullopt);
}

TEST(Scene, RecognisesASwizzleOfWideChunks) {
  EXPECT_EQ(sceneOf(contentsOf(dataPath("kernels/ldmatrix_swizzled.cu"))).swizzle.value().columnText(),
            "c ^ (r % 8 * 8)");
}

TEST(Scene, FollowsAnotherRequest) {
  const Scene blank = blankScene(analysisOf("#pragma bankscope element(double)\n"));
  EXPECT_EQ(blank.request.bytes, 8);
  EXPECT_EQ(blank.cost.wavefronts, 0);
  EXPECT_EQ(withRequest(blank, requestOf(Op::Load, 8, [](int lane) { return lane * 2; })).cost.wavefronts, 4);
}

TEST(Tooltip, GivesIndexByteWordAndBank) {
  const Scene scene = sceneOf("__shared__ float tile[32][36];\ntile[lane][1];");
  EXPECT_EQ(tooltipFor(scene, {.lanes = laneBit(9)}).toStdString(),
            "lane 9\ntile[9][1] · byte 1300 · word 325 · bank 5\nserved in wavefront 2 of 4, with a conflict");
  EXPECT_THAT(tooltipFor(scene, {.lanes = laneBit(9)}, AnswerMode::Concealed).toStdString(),
              Not(HasSubstr("wavefront")));
  EXPECT_THAT(tooltipFor(scene, {.bank = 5}).toStdString(), HasSubstr("lane 17: tile[17][1]"));
  EXPECT_EQ(tooltipFor(scene, {.element = 8}).toStdString(), "tile[0][2] · byte 8 · word 2 · bank 2");
  EXPECT_EQ(tooltipFor(sceneOf("if (lane < 4) lane"), {.lanes = laneBit(4)}).toStdString(), "lane 4 · inactive");
}

TEST(LaneList, IsShortAndExact) {
  EXPECT_EQ(laneList(allLanes).toStdString(), "0–31");
  EXPECT_EQ(laneList(0x11111111).toStdString(), "0,4…28");
  EXPECT_EQ(laneList(0x80010001).toStdString(), "0,16,31");
  EXPECT_EQ(laneList(0x00000F03).toStdString(), "0,1,8–11");
  EXPECT_EQ(laneList(0x00001151).toStdString(), "0,4,6,8,12");
}

TEST(LaneBits, SayWhichFailToReachTheBankBits) {
  const auto effects = [](const std::string& script) { return views::effectsOfLaneBits(sceneOf(script)); };
  EXPECT_THAT(effects("lane * 33"), testing::Each(Reaches));
  EXPECT_THAT(effects("lane * 4"), ElementsAre(Reaches, Reaches, Reaches, Misses, Misses));
  EXPECT_THAT(effects("lane / 2"), ElementsAre(Shares, Reaches, Reaches, Reaches, Reaches));
  EXPECT_THAT(effects("if (lane < 16) lane * 2"), ElementsAre(Reaches, Reaches, Reaches, Reaches, Unused));
  EXPECT_THAT(effects("if (lane == 0 || lane == 3) lane"),
              ElementsAre(VariesWithOthers, VariesWithOthers, Unused, Unused, Unused));
  EXPECT_THAT(effects("#pragma bankscope element(float4)\nlane"),
              ElementsAre(Reaches, Reaches, Reaches, PicksPhase, PicksPhase));
  EXPECT_THAT(effects("(lane % 16 ^ lane / 16) + lane / 16 * 32"),
              ElementsAre(Cancels, Reaches, Reaches, Reaches, Cancels));
}

TEST(LaneBits, FindTheFormulaOfASwizzle) {
  const Request swizzled = sceneOf("lane ^ (lane >> 3)").request;
  EXPECT_EQ(views::formulaOf(swizzled, 2), (views::BitFormula{.terms = 0b01001}));
  EXPECT_EQ(views::formulaOf(swizzled, 0), views::BitFormula{});
  EXPECT_EQ(views::formulaOf(sceneOf("31 - lane").request, 3), (views::BitFormula{.terms = 0b10, .inverted = true}));
  EXPECT_EQ(views::formulaOf(sceneOf("lane * 3").request, 4), std::nullopt);
}

}  // namespace
}  // namespace bankscope::test
