#include <QPainter>

#include <gmock/gmock.h>

#include "analysis/timeline/wording.h"
#include "figure/choice.h"
#include "figure/support/scenes.h"
#include "figure/timeline/timeline_view.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::shared_ptr<const Timeline> timelineOfText(const std::string& text, ReadingKind reading = ReadingKind::Written,
                                               std::vector<Setting> settings = {}) {
  return timelineOf(std::make_shared<const Analysis>(analysisOf(text, std::move(settings))), reading);
}

std::string dataText(const char* name) { return contentsOf(dataPath(name)); }

std::shared_ptr<const Timeline> longMatmul() {
  return timelineOfText(dataText("kernels/matmul_tiled.cu"), ReadingKind::Written, {{"arg", "n, 640"}});
}

QImage imageOfTimeline(const TimelineView& view) {
  QImage image(view.size().toSize(), QImage::Format_RGB32);
  image.fill(light().card);
  QPainter painter(&image);
  view.draw(painter, light());
  return image;
}

std::vector<int> linesInOrder(const Timeline& timeline) {
  std::vector<int> lines;
  for (const TimelineColumn& column : timeline.columns()) lines.push_back(timeline.lines()[column.line].location.line);
  return lines;
}

TEST(Timeline, FollowsAReductionFromBarrierToBarrier) {
  const auto timeline = timelineOfText(dataText("timeline/sum.cu"));
  // A store, then two loads and a store in each of 8 rounds, then a load.
  ASSERT_EQ(timeline->columns().size(), 26U);
  for (int round = 0; round < 8; ++round) {
    // 128 / d threads work. Their stride is 2d words, so they fall in 32 / 2d banks.
    const int d = 1 << round;
    const int lanes = std::min(128 / d, 32);
    const ColumnId column = 1 + 3 * round;
    EXPECT_TRUE(timeline->followsBarrier(column));
    EXPECT_FALSE(timeline->followsBarrier(column + 1));
    EXPECT_EQ(std::ssize(timeline->requestsOf(column)), std::max(4 / d, 1));
    EXPECT_EQ(timeline->columns()[column].wavefronts, lanes / std::max(16 / d, 1));
    EXPECT_EQ(columnLabelsOf(*timeline, column, column + 2).front(), "d = " + std::to_string(d));
  }
  EXPECT_EQ(timelineTitleOf(*timeline), "Conflicts on line 11: 150 wavefronts where 45 would do");
  EXPECT_EQ(timelineSentenceOf(*timeline), "Line 11 makes all 105 conflicts. Its worst request is 8-way, at d = 4.");
  EXPECT_TRUE(timeline->folds().empty());
}

TEST(Timeline, KeepsEveryRequestOnceAndEachWarpInItsOwnOrder) {
  for (const auto& file : std::filesystem::directory_iterator(dataPath("kernels/production"))) {
    if (file.path().extension() != ".cu") continue;
    const auto analysis = std::make_shared<const Analysis>(analysisOf(contentsOf(file.path())));
    for (const ReadingKind reading : {ReadingKind::Written, ReadingKind::Compiled}) {
      const Trace& trace = analysis->reading(reading).trace;
      const auto timeline = timelineOf(analysis, reading);
      std::map<int, RequestId> latest;
      std::size_t requests = 0;
      bool inOrder = true;
      for (ColumnId column = 0; column < timeline->columns().size(); ++column) {
        for (const RequestId id : timeline->requestsOf(column)) {
          const auto [entry, isFirst] = latest.try_emplace(trace.requests[id].warp, id);
          inOrder &= (isFirst || std::exchange(entry->second, id) < id) &&
                     trace.requests[id].interval == timeline->columns()[column].interval;
          ++requests;
        }
      }
      EXPECT_TRUE(inOrder) << file.path();
      EXPECT_EQ(requests, trace.requests.size()) << file.path();
    }
  }
}

TEST(Timeline, LinesUpWarpsThatTakeDifferentWays) {
  const std::string text = R"(#pragma bankscope block(64)
__global__ void k(float* out) { __shared__ volatile float s[64], t[64];
  for (int i = 0; i < 2; ++i) {
    if (threadIdx.x >= 32) s[threadIdx.x] = i;
    t[threadIdx.x] = i;
  }
})";
  // The estimate knows no moments, so it has to line the warps up as machine code does.
  for (const ReadingKind reading : {ReadingKind::Written, ReadingKind::Compiled})
    EXPECT_THAT(linesInOrder(*timelineOfText(text, reading)), ElementsAre(4, 5, 4, 5));
}

TEST(Timeline, BlamesTheCallOfAHelperThatHasSeveral) {
  const auto timeline = timelineOfText(R"(#pragma bankscope block(32)
__device__ void put(float* at) { *at = 1; }
__global__ void k() { __shared__ float s[2048];
  put(s + threadIdx.x);
  put(s + 1024 + threadIdx.x * 32);
})");
  EXPECT_EQ(timelineTitleOf(*timeline), "Conflicts on line 5: 33 wavefronts where 2 would do");
  EXPECT_THAT(accessInTimeline(*timeline, 1), HasSubstr("line 2, called from line 5 · 32-way"));
}

TEST(Timeline, NeverCallsAnIncompleteBlockFree) {
  const auto timeline = timelineOfText("__shared__ float s[64];\ns[lane] = 0;\ns[keys[lane]] = 1;");
  EXPECT_THAT(timelineTitleOf(*timeline), StartsWith("Not complete"));
}

TEST(Timeline, SaysWhatAnIntervalReadsAndWrites) {
  const auto timeline = timelineOfText(dataText("timeline/sum.cu"));
  // d = 4 follows the third barrier.
  const std::vector<ArrayUse> uses = arrayUsesOf(timeline->reading(), 3);
  ASSERT_EQ(uses.size(), 1U);
  ASSERT_EQ(uses[0].elements.size(), 256U);
  for (int i = 0; i < 256; ++i) EXPECT_EQ(uses[0].elements[i], (ElementUse{i % 4 == 0, i % 8 == 0, i % 4 == 0})) << i;
}

TEST(Timeline, ShowsEachMemberOfASharedStructAsAnArray) {
  const auto timeline = timelineOfText(
      "struct Storage { float a[4][32]; union { int keys[64]; short halves[128]; } b; };\n"
      "__shared__ Storage s;\ns.a[1][lane] = 0;\ns.b.halves[lane] = 0;");
  const std::vector<ArrayUse> uses = arrayUsesOf(timeline->reading(), 0);
  ASSERT_EQ(uses.size(), 2U);
  EXPECT_EQ(uses[0].shape.name, "s.a");
  EXPECT_EQ(uses[1].shape.name, "s.b.halves");
  for (int i = 0; i < 128; ++i) {
    EXPECT_EQ(uses[0].elements.at(i).isWritten, i / 32 == 1) << i;
    EXPECT_EQ(uses[1].elements.at(i).isWritten, i < 32) << i;
  }
}

TEST(Timeline, FindsTheStoresThatALoadReads) {
  const auto timeline = timelineOfText(dataText("timeline/sum.cu"));
  // At d = 4 warp 0 reads multiples of 4 all over the array. At d = 2, warps 0 and 1 each wrote half of those.
  const StoresRead read = storesReadBy(*timeline, timeline->requestsOf(7).front());
  EXPECT_THAT(read.stores, testing::UnorderedElementsAreArray(timeline->requestsOf(6)));
  EXPECT_EQ(storesSentenceOf(*timeline, read), "This load reads what warps 0 and 1 stored on line 11, at d = 2.");

  const auto half =
      timelineOfText("__shared__ float s[64];\ns[lane] = 0;\n__syncthreads();\nout[lane] = s[lane + 16];");
  EXPECT_TRUE(storesReadBy(*half, 1).readsOtherBytes);
}

TEST(Timeline, PlacesARaceAndItsBarrierUnderEitherReading) {
  for (const ReadingKind reading : {ReadingKind::Written, ReadingKind::Compiled}) {
    const auto timeline = timelineOfText(dataText("timeline/sum_race.cu"), reading);
    EXPECT_THAT(timelineTitleOf(*timeline), StartsWith("Race on line 11"));
    ASSERT_FALSE(timeline->races().empty());
    const TimelineRace& race = timeline->races().front();
    const Trace& trace = timeline->trace();
    EXPECT_NE(trace.requests[race.earlier].warp, trace.requests[race.later].warp);
    EXPECT_TRUE(writesMemory(trace.siteOf(race.earlier).op) || writesMemory(trace.siteOf(race.later).op));
    EXPECT_GT(timeline->columnOf(race.barrierBefore), timeline->columnOf(race.earlier));
    EXPECT_LE(timeline->columnOf(race.barrierBefore), timeline->columnOf(race.later));
    // The barrier parts two rounds, so a store comes right before it.
    EXPECT_TRUE(timeline->columns()[timeline->columnOf(race.barrierBefore) - 1].writes);
    EXPECT_FALSE(storesReadBy(*timeline, timeline->requestsOf(4).front()).isCertain);

    const TimelineView view(timeline, 0, {});
    const QRectF later = view.rows().barOf(race.later);
    EXPECT_EQ(imageOfTimeline(view).pixelColor(later.center().x(), later.top() - 2), light().error);
  }
}

TEST(Timeline, DrawsTheRaceThatItsHeadlineTellsOf) {
  const auto timeline = timelineOfText(R"(#pragma bankscope block(64)
__global__ void k(float* out) { __shared__ float a[64], b[64];
  a[threadIdx.x] = b[threadIdx.x] = 1;
  out[0] = b[threadIdx.x / 32 * 32 ^ 32];
  out[1] = a[threadIdx.x ^ 32];
})");
  ASSERT_EQ(timeline->races().size(), 2U);
  EXPECT_THAT(timelineTitleOf(*timeline), StartsWith("Race on line 4"));
  EXPECT_EQ(timeline->trace().siteOf(timeline->races().front().later).location.line, 4);
}

TEST(Timeline, WithARaceNoVerdictSaysOnlyNoConflict) {
  const Analysis analysis = analysisOf(dataText("timeline/sum_race.cu"));
  for (const ReadingKind reading : {ReadingKind::Written, ReadingKind::Compiled})
    EXPECT_EQ(sceneOf(analysis, reading, 0).explanation.verdict, "Race on line 11 · No conflict: 1 wavefront");
}

TEST(Folds, FindRoundsInsideRoundsAndLeaveWhatDiffers) {
  std::vector<std::uint64_t> signatures{70};
  for (int round = 0; round < 3; ++round) {
    signatures.push_back(10);
    for (int inner = 0; inner < 100; ++inner) signatures.insert(signatures.end(), {20, 30});
    signatures.back() |= barrierFollows;
  }
  signatures.push_back(80);
  const std::vector<Fold> folds = foldsIn(signatures);
  EXPECT_THAT(folds, ElementsAre(Fold{1, 201, 3, 0}, Fold{2, 2, 100, 1}));
  EXPECT_THAT(unfoldedColumns(folds, signatures.size()), ElementsAre(0, 1, 2, 3, 604));
  EXPECT_TRUE(foldsIn(std::vector<std::uint64_t>(100, 1)).empty());
}

TEST(Folds, NeverHideARoundThatCostsMore) {
  const auto timeline = timelineOfText(
      "__shared__ float s[1024];\nfor (int i = 0; i < 300; ++i) out[i] = s[lane * (i == 170 ? 32 : 1)];");
  EXPECT_THAT(unfoldedColumns(timeline->folds(), 300), ElementsAre(0, 170, 171));
}

TEST(Folds, ShowTheRoundOfTheChosenRequest) {
  const auto timeline = longMatmul();
  // Each of 20 rounds has 2 stores and 64 loads.
  ASSERT_THAT(timeline->folds(), ElementsAre(Fold{0, 66, 20, 0}));
  EXPECT_EQ(foldLabelsOf(*timeline, timeline->folds()[0], 2).front(), "round 3 of 20 alike, for base = 0 to 608");
  const RequestId chosen = timeline->requestsOf(66 * 5 + 10)[3];
  const RequestId neighbour = timeline->requestsOf(66 * 5 + 20)[9];
  const TimelineView view(timeline, chosen, {});
  EXPECT_EQ(view.rows().requestAt(view.rows().barOf(neighbour).center()), neighbour);
}

TEST(TimelineView, ABarIsAsLongAsItsWavefrontsAndMarksConflictsAndStores) {
  const auto timeline = timelineOfText(dataText("timeline/sum.cu"));
  const TimelineView view(timeline, 0, {});
  const QImage image = imageOfTimeline(view);
  const QRectF twoWay = view.rows().barOf(timeline->requestsOf(1).front());
  const QRectF load = view.rows().barOf(timeline->requestsOf(7).front());
  const QRectF store = view.rows().barOf(timeline->requestsOf(9).front());
  EXPECT_NEAR(load.width(), 4 * twoWay.width(), 3);
  EXPECT_EQ(image.pixelColor(load.left() + load.width() / 16, load.center().y()), light().needed);
  EXPECT_EQ(image.pixelColor(load.center().x(), load.bottom() - 1), light().conflict);
  EXPECT_EQ(image.pixelColor(store.center().x(), store.bottom() - 1), light().text);
}

TEST(TimelineView, OneConflictAmongThousandsOfRequestsStaysInSight) {
  const auto timeline = timelineOfText(
      "__shared__ float s[1024];\nfor (int i = 0; i < 20000; ++i) out[i] = s[lane * (i == 12345 ? 2 : 1)];");
  const TimelineView view(timeline, 0, {.folded = false});
  const QPointF there = view.rows().barOf(12345).center();
  const QImage image = imageOfTimeline(view);
  int marked = 0;
  for (int x = -3; x <= 3; ++x) marked += image.pixelColor(there.x() + x, there.y()) == light().conflict;
  EXPECT_GT(marked, 0);
  EXPECT_EQ(view.rows().requestAt(there), 12345U);
}

TEST(TimelineView, ZoomingKeepsWhatIsUnderThePointer) {
  TimelineView view(longMatmul(), 0, {.folded = false});
  const TimelineAxis::Slot slot = view.axis().slotAt(700);
  for (int step = 0; step < 20; ++step) view.axis().zoomAbout(700, 1.4);
  EXPECT_GT(view.axis().wavefrontWidth(), 20);
  EXPECT_EQ(view.axis().slotAt(700), slot);
}

TEST(ArrayView, FindsTheRowsThatOurOwnSwizzleWasWrittenFor) {
  const Analysis analysis = analysisOf(dataText("timeline/array_rows.cu"));
  std::map<std::string, std::string> rows;
  for (ArrayId id = 0; id < analysis.written.trace.arrays.size(); ++id) {
    if (const std::optional<RowSwizzle> swizzle = swizzleOf(analysis.written, id))
      rows[analysis.written.trace.arrays[id].name] = fmt::format("{}: {}", swizzle->pitch, swizzle->columnText());
  }
  EXPECT_EQ(rows["sB"], "128: c ^ (r % 8 * 8)");
  EXPECT_EQ(rows["sA"], "32: c ^ (r / 2 % 4 * 8)");
}

TEST(ArrayView, AColumnInOneBankReadsAlikeAndAPaddedOneDoesNot) {
  const auto sameChips = [](const char* script) {
    const Scene scene = sceneOf(script);
    const auto view = layOut(ViewKind::Array, scene, {.width = 1000});
    const QImage image = imageOf(*view);
    const auto chipOf = [&](int lane) {
      return image.copy(view->rectOfElement(scene.request.address[lane])->toRect());
    };
    return chipOf(5) == chipOf(9);
  };
  EXPECT_TRUE(sameChips("__shared__ float t[32][32];\nt[lane][0];"));
  EXPECT_FALSE(sameChips("__shared__ float t[32][33];\nt[lane][0];"));
}

TEST(ArrayView, ATileOf32RowsFitsALowPanel) {
  const auto view = layOut(ViewKind::Array, sceneOf(transpose), {.width = 860, .height = 220});
  EXPECT_LE(view->size().height(), 220);
  EXPECT_TRUE(view->rectOfElement(31 * 128));
}

TEST(WavefrontsView, ANarrowFigureSqueezesItsManyRows) {
  const auto view = layOut(ViewKind::Wavefronts, sceneOf("lane * 32"), {.width = 500});
  EXPECT_LT(view->size().height(), 340);
  EXPECT_GE(view->rectOfWavefront(31)->height(), 10);
}

}  // namespace
}  // namespace bankscope::test
