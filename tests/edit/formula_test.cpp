#include <gmock/gmock.h>

#include "edit/drawing.h"

namespace bankscope {
namespace {

/// A negative index switches its lane off.
Drawing drawn(const std::function<int(int)>& index) {
  Drawing drawing;
  for (int lane = 0; lane < warpLanes; ++lane) {
    if (index(lane) >= 0) drawing[lane] = index(lane);
  }
  return drawing;
}

Drawing begun(const std::vector<int>& indices) {
  return drawn([&](int lane) { return lane < std::ssize(indices) ? indices[lane] : -1; });
}

// The compiler evaluates the expression, and its drawing must be written as the very same text.
#define EXPECT_WRITTEN(...) \
  EXPECT_EQ(expressionFor(drawn([]([[maybe_unused]] int lane) { return __VA_ARGS__; })), #__VA_ARGS__)
#define EXPECT_WRITTEN_IF(condition, index) \
  EXPECT_EQ(expressionFor(drawn([](int lane) { return (condition) ? (index) : -1; })), "if (" #condition ") " #index)

TEST(Formula, Lines) {
  EXPECT_WRITTEN(0);
  EXPECT_WRITTEN(lane);
  EXPECT_WRITTEN(lane * 33 + 7);
  EXPECT_WRITTEN(31 - lane);
  EXPECT_WRITTEN(100 - lane * 3);
}

TEST(Formula, Tiles) {
  EXPECT_WRITTEN(lane / 8);
  EXPECT_WRITTEN(lane % 4);
  EXPECT_WRITTEN(lane / 2 * 2);
  EXPECT_WRITTEN(lane + lane / 8);
  EXPECT_WRITTEN(lane % 8 * 33 + lane / 8);
  EXPECT_WRITTEN(lane / 16 * 2 + lane % 2);
  EXPECT_WRITTEN(lane % 3 * 40 + lane / 3 + 5);
  EXPECT_WRITTEN(lane / 4 % 2 * 64 + lane % 4 * 8 + lane / 8);
}

TEST(Formula, RotationsAndSwizzles) {
  EXPECT_WRITTEN((lane + 1) % 32);
  EXPECT_WRITTEN(lane * 5 % 32);
  EXPECT_WRITTEN(lane ^ 1);
  EXPECT_WRITTEN(lane ^ (lane >> 3));
  EXPECT_WRITTEN((lane ^ (lane >> 1)) * 2 + 3);
  EXPECT_WRITTEN(lane * 32 + (lane ^ 5));
  EXPECT_WRITTEN(lane % 8 * 8 + ((lane & 7) ^ (lane >> 3)));
}

TEST(Formula, Conditions) {
  EXPECT_WRITTEN_IF(lane < 16, lane * 2);
  EXPECT_WRITTEN_IF(lane == 3, 7);
  EXPECT_WRITTEN_IF(lane != 5, lane);
  EXPECT_WRITTEN_IF(lane % 2 == 0, lane / 2);
  EXPECT_WRITTEN_IF(lane >= 4 && lane < 12, lane - 4);
  EXPECT_WRITTEN_IF(lane < 4 || lane >= 20, lane);
}

TEST(Formula, AnythingElseIsATable) {
  EXPECT_THAT(expressionFor(begun({5, 17, 3, -1, 90, 41})), testing::StartsWith("{5, 17, 3, _, 90, 41, _, "));
  EXPECT_THAT(expressionFor(drawn([](int lane) { return lane == 9 ? 77 : lane; })), testing::EndsWith("30, 31}[lane]"));
}

TEST(Continue, FollowsTheSimplestRule) {
  EXPECT_EQ(continued(begun({4})), drawn([](int lane) { return lane + 4; }));
  EXPECT_EQ(continued(begun({0, 3})), drawn([](int lane) { return lane * 3; }));
  EXPECT_EQ(continued(begun({5, 5})), drawn([](int) { return 5; }));
  EXPECT_EQ(continued(begun({0, 0, 1})), drawn([](int lane) { return lane / 2; }));
  EXPECT_EQ(continued(begun({0, 1, 0, 1})), drawn([](int lane) { return lane % 2; }));
  EXPECT_EQ(continued(begun({0, 1, 2, 3, 32, 33})), drawn([](int lane) { return lane / 4 * 32 + lane % 4; }));
  EXPECT_EQ(continued(begun({0, 32, 64, 96, 1})), drawn([](int lane) { return lane % 4 * 32 + lane / 4; }));
  EXPECT_EQ(continued(begun({10, 9})), drawn([](int lane) { return 10 - lane; }));
}

TEST(Continue, NeedsARuleAndALaneToPlace) {
  EXPECT_EQ(continued({}), std::nullopt);
  EXPECT_EQ(continued(begun({5, 17, 3, 90, 41})), std::nullopt);
  EXPECT_EQ(continued(drawn([](int lane) { return lane; })), std::nullopt);
}

}  // namespace
}  // namespace bankscope
