#include <gmock/gmock.h>

#include "figure/lanes.h"
#include "figure/support/scenes.h"
#include "support/records.h"

namespace bankscope::test {
namespace {

/// The head of the column that passes through `x`, and how far down it reaches.
struct ColumnHead {
  int bank = -1;
  double bottom = 0;
};

ColumnHead headAt(const View& view, double x) {
  ColumnHead head;
  for (int y = 0; y < view.size().height(); ++y) {
    const std::optional<Hit> hit = view.hitAt({x, 1.0 * y});
    if (hit && hit->part == Hit::Part::Bank) {
      head = {*hit->focus.bank, 1.0 * y};
    } else if (head.bank >= 0) {
      break;
    }
  }
  return head;
}

Scene blankOn(const Arch& arch, Op op, int bytes) {
  Analysis analysis;
  analysis.written.trace.launch.arch = arch;
  analysis.outline.expression = ExpressionOutline{.elementBytes = bytes, .op = op};
  return blankScene(analysis);
}

/// A sample of the recorded requests, on each generation that can issue them.
std::vector<Scene> manyScenes() {
  std::vector<Scene> scenes;
  const std::array archs{defaultArch(), *archNamed("sm_13"), *archNamed("sm_20"), *archNamed("sm_35"),
                         withBankBytes(*archNamed("sm_35"), 8)};
  for (std::size_t i = 0; i < h100Records().size(); i += 23) {
    const Request& request = h100Records()[i].request;
    const Arch& arch = archs[i % archs.size()];
    if (!whyInvalid(request, arch)) scenes.push_back(withRequest(blankOn(arch, request.op, request.bytes), request));
  }
  return scenes;
}

TEST(ViewGeometry, EveryServedLaneIsFoundWhereItIsShown) {
  const std::vector<Scene> scenes = manyScenes();
  ASSERT_GT(scenes.size(), 80U);
  for (const Scene& scene : scenes) {
    for (const ViewKind kind : {ViewKind::Wavefronts, ViewKind::Memory}) {
      const auto view = layOut(kind, scene, {.width = 900, .height = 300});
      for (const int lane : LanesOf(servedLanes(scene.request))) {
        const Address element = scene.request.address[lane];
        const QRectF rect = view->rectOfElement(element).value();
        ASSERT_TRUE(QRectF({}, view->size()).contains(rect));
        ASSERT_NE(view->hitAt(rect.center()).value().focus.lanes & lanesAt(scene, element), 0U);
        ASSERT_EQ(headAt(*view, rect.left() + 1).bank, scene.arch.bankOf(element));
      }
    }
  }
}

TEST(ViewGeometry, ThereIsARowForEachWavefrontInOrder) {
  for (const Scene& scene : manyScenes()) {
    const auto view = layOut(ViewKind::Wavefronts, scene, {.height = 400});
    double bottom = headAt(*view, view->rectOfLane(0)->center().x()).bottom;
    for (int row = 0; row < scene.cost.wavefronts; ++row) {
      ASSERT_GE(view->rectOfWavefront(row).value().top(), bottom);
      bottom = view->rectOfWavefront(row)->bottom();
    }
    ASSERT_EQ(view->rectOfWavefront(scene.cost.wavefronts), std::nullopt);
  }
}

TEST(ViewGeometry, ACopyShowsEachLaneWhereItLands) {
  for (const int readers : {32, 11, 0}) {
    Request copy = requestOf(Op::CpAsync, 16, [](int lane) { return lane + lane / 8; });
    CopySource source;
    for (int lane = 0; lane < readers; ++lane) {
      source.lanes |= laneBit(lane);
      source.offset[lane] = lane / 8 * 1024 + lane % 8 * 16;
    }
    copy.source = std::make_shared<const CopySource>(source);
    const Scene scene = withRequest(blankOn(defaultArch(), Op::CpAsync, 16), copy);
    const auto view = layOut(ViewKind::Wavefronts, scene, {.width = 900, .height = 300});
    for (const int lane : LanesOf(allLanes)) {
      const QRectF rect = view->rectOfElement(copy.address[lane]).value();
      EXPECT_TRUE(QRectF({}, view->size()).contains(rect));
      EXPECT_EQ(view->hitAt(rect.center()).value().focus.lanes, laneBit(lane));
    }
    EXPECT_TRUE(view->rectOfWavefront(scene.cost.wavefronts - 1));
    EXPECT_FALSE(view->rectOfWavefront(scene.cost.wavefronts));
  }
}

TEST(ViewGeometry, AWideAccessIsOneShapeAcrossItsBanks) {
  const auto view = layOut(ViewKind::Wavefronts, sceneOf("#pragma bankscope element(float4)\nlane / 8"), {});
  EXPECT_EQ(headAt(*view, view->rectOfElement(16)->left()).bank, 4);
  EXPECT_EQ(headAt(*view, view->rectOfElement(16)->right()).bank, 7);
  EXPECT_EQ(view->hitAt(view->rectOfElement(16)->center())->focus.lanes, laneRun(8, 8));
}

TEST(ViewGeometry, SixteenBanksTakeTheWidthOfAllLanes) {
  const auto view = layOut(ViewKind::Wavefronts, sceneOf("#pragma bankscope arch(sm_13)\nlane"), {});
  EXPECT_EQ(headAt(*view, view->rectOfLane(1)->right()).bank, 0);
  EXPECT_EQ(headAt(*view, view->rectOfLane(31)->right()).bank, 15);
}

TEST(ViewGeometry, TheWorstConflictsAreSeenWhole) {
  for (const ViewKind kind : allViews) {
    EXPECT_LE(layOut(kind, sceneOf("lane * 32"), {.height = 400})->size().height(), 400);
  }
  EXPECT_LE(layOut(ViewKind::Wavefronts, sceneOf("lane * 32"), {.width = 900, .height = 200})->size().height(), 200);
  const Scene swaps = sceneOf("#pragma bankscope op(atomic.cas)\nlane * 32");
  EXPECT_LE(layOut(ViewKind::Wavefronts, swaps, {.width = 900, .height = 300})->size().height(), 300);
  EXPECT_LE(layOut(ViewKind::Wavefronts, swaps, {.height = 120, .compact = true})->size().height(), 120);
}

TEST(ViewGeometry, ScaleEnlargesWithinTheSameWidth) {
  const auto view = layOut(ViewKind::Wavefronts, sceneOf("lane"), {.width = 900, .scale = 1.5});
  EXPECT_DOUBLE_EQ(view->size().width(), 900);
  EXPECT_EQ(view->hitAt(view->rectOfLane(20)->center())->lane, 20);
}

TEST(ViewGeometry, TheHeadHoldsTheLanesAndNoCell) {
  for (const ViewKind kind : {ViewKind::Memory, ViewKind::Array}) {
    const auto view = layOut(kind, sceneOf("lane"), {.height = 300, .scale = 1.3, .editing = true});
    EXPECT_GT(view->headHeight(), view->rectOfLane(0)->bottom());
    EXPECT_LE(view->headHeight(), view->rectOfElement(0)->top());
  }
}

TEST(MemoryGeometry, LongEmptyStretchesAreFolded) {
  const auto view = layOut(ViewKind::Memory, sceneOf("lane % 2 * 8192"), {.height = 400});
  EXPECT_THAT(view->grid().rows, testing::ElementsAre(0, 256));
}

TEST(Drawing, EveryElementOfEveryWidthHasItsOwnCell) {
  for (const ViewKind kind : {ViewKind::Memory, ViewKind::Array}) {
    for (const int bytes : {1, 2, 4, 8, 16}) {
      const auto view =
          layOut(kind, blankOn(defaultArch(), Op::Load, bytes), {.width = 900, .height = 240, .editing = true});
      for (Address element = 0; element < 256; element += bytes) {
        ASSERT_EQ(view->hitAt(view->rectOfElement(element).value().center())->focus.element, element) << bytes;
      }
      EXPECT_EQ(view->hitAt(view->rectOfLane(31).value().center())->part, Hit::Part::Lane);
    }
  }
}

TEST(Drawing, NothingMovesWhileTheGridIsFrozen) {
  const Scene scene = sceneOf("#pragma bankscope element(double)\nlane");
  const Scene paired = withRequest(scene, requestOf(Op::Load, 8, [](int lane) { return lane / 2 * 64; }));
  for (const ViewKind kind : {ViewKind::Memory, ViewKind::Array}) {
    ViewOptions options{.height = 260, .editing = true};
    const auto before = layOut(kind, scene, options);
    options.grid = before->grid();
    const auto after = layOut(kind, paired, options);
    EXPECT_EQ(after->size(), before->size());
    for (const Address element : {0, 136, 400})
      EXPECT_EQ(after->rectOfElement(element), before->rectOfElement(element).value());
  }
}

TEST(Drawing, ArrowKeysStayInTheGrid) {
  const auto floats = layOut(ViewKind::Memory, sceneOf("lane"), {.height = 260, .editing = true});
  EXPECT_EQ(floats->elementBeside(4, 1, 1), 136U);
  EXPECT_EQ(floats->elementBeside(0, -1, -1), 0U);
  EXPECT_EQ(floats->elementBeside(124, 1, 0), 124U);
  const auto chars = layOut(ViewKind::Memory, sceneOf("#pragma bankscope element(char)\nlane"), {.editing = true});
  EXPECT_EQ(chars->elementBeside(0, 1, 1), 5U);
  EXPECT_EQ(chars->elementBeside(3, 0, 1), 128U);
}

TEST(ArrayGeometry, ASwizzledColumnStandsInOneColumn) {
  const Scene scene = sceneOf("__shared__ float t[32][32];\nt[lane][3 ^ lane];");
  const auto view = layOut(ViewKind::Array, scene, {});
  for (int lane = 0; lane < warpLanes; ++lane) {
    const QRectF rect = view->rectOfElement(scene.request.address[lane]).value();
    EXPECT_EQ(rect.left(), view->rectOfElement(3 * 4)->left());
    EXPECT_EQ(view->hitAt(rect.center())->lane, lane);
  }
}

TEST(ArrayCamera, ZoomKeepsTheElementUnderThePointerAndPanReachesTheLast) {
  const Scene scene = sceneOf("__shared__ char big[256][128];\nbig[lane][5];");
  ViewOptions options{.height = 400};
  const auto first = layOut(ViewKind::Array, scene, options);
  const Address element = 10 * 128 + 7;
  const QPointF pointer = first->rectOfElement(element)->center();
  options.camera = first->zoomed(pointer, 2);
  const auto closer = layOut(ViewKind::Array, scene, options);
  EXPECT_EQ(closer->hitAt(pointer)->focus.element, element);
  EXPECT_GT(closer->rectOfElement(element)->width(), 1.9 * first->rectOfElement(element)->width());
  EXPECT_EQ(closer->size(), first->size());

  const Address last = 256 * 128 - 1;
  EXPECT_EQ(closer->rectOfElement(last), std::nullopt);
  for (const auto& camera : {closer->panned({-1e6, -1e6}), closer->showing(last), closer->zoomed(pointer, 1e-3)}) {
    options.camera = camera;
    EXPECT_NE(layOut(ViewKind::Array, scene, options)->rectOfElement(last), std::nullopt);
  }
}

}  // namespace
}  // namespace bankscope::test
