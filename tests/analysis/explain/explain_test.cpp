#include "analysis/explain/explain.h"

#include <gmock/gmock.h>

#include "support/records.h"

namespace bankscope {
namespace {

using test::requestOf;
using test::strided;
using testing::HasSubstr;

Explanation explained(const Request& request, std::string_view gpu = "sm_90", const SharedArray* array = nullptr) {
  const Arch arch = *archNamed(gpu);
  return explain(request, scheduleOf(request, arch), arch, array);
}

TEST(Explain, NamesAStrideAndItsCommonFactor) {
  const Explanation explanation = explained(strided(Op::Load, 4, 36));
  EXPECT_EQ(explanation.verdict, "4-way conflict: 4 wavefronts where 1 would do");
  EXPECT_EQ(explanation.reason,
            "Lanes 0, 8, 16 and 24 want four different words of bank 0. The stride from lane to lane is 36 words, "
            "which shares a factor of 4 with the 32 banks.");
  EXPECT_EQ(explanation.citedLanes, 0x01010101U);
  EXPECT_EQ(explanation.citedBank, 0);
  EXPECT_THAT(explained(strided(Op::Load, 4, 33)).reason,
              HasSubstr("33 words, which shares no factor with the 32 banks"));
  EXPECT_THAT(explained(strided(Op::Load, 8, 2)).reason,
              HasSubstr("2 × 8 bytes, which shares a factor of 2 with the 16 × 8"));
}

TEST(Explain, NamesARowPitch) {
  const SharedArray square{.name = "tile", .extents = {32, 32}};
  EXPECT_THAT(explained(strided(Op::Load, 4, 32), "sm_90", &square).reason,
              HasSubstr("column of tile, whose row pitch of 32 words is a multiple of the 32 banks"));
  const SharedArray padded{.name = "tile", .extents = {16, 17}};
  const Request twoRows = requestOf(Op::Store, 4, [](int lane) { return lane / 16 * 17 + lane % 16; });
  EXPECT_THAT(explained(twoRows, "sm_90", &padded).reason,
              HasSubstr("row pitch of 17 elements, tile[0][0] and tile[1][15] lie 32 words apart"));
}

TEST(Explain, BlamesNoPitchWithinOneRow) {
  const SharedArray tile{.name = "b", .extents = {8, 128}};
  EXPECT_THAT(explained(requestOf(Op::Load, 4, [](int lane) { return lane % 16 * 8; }), "sm_90", &tile).reason,
              HasSubstr("From lane 0 to lane 12, the stride from lane to lane is 8 words"));
  EXPECT_THAT(explained(requestOf(Op::Load, 4, [](int lane) { return lane / 16 * 32; }), "sm_90", &tile).reason,
              HasSubstr("Their b[0][0] and b[0][32] lie 32 words apart"));
}

TEST(Explain, NamesAStructsSize) {
  const SharedArray ranges{.name = "ranges",
                           .elementType = "Range",
                           .elementBytes = 8,
                           .extents = {64},
                           .fields = {{"low", 0, 4}, {"high", 4, 4}}};
  EXPECT_THAT(explained(strided(Op::Load, 4, 2), "sm_90", &ranges).reason,
              HasSubstr("one Range to the next, and its size of 2 words shares a factor of 2"));
}

TEST(Explain, NamesABroadcast) {
  EXPECT_EQ(explained(strided(Op::Load, 4, 0)).verdict, "No conflict: 1 wavefront");
  EXPECT_EQ(explained(strided(Op::Load, 4, 0)).reason,
            "All 32 lanes want the same word of bank 0: a broadcast, which is free.");
  EXPECT_THAT(explained(strided(Op::Load, 1, 1)).reason, HasSubstr("Lanes 0 to 3 want parts of the same word"));
}

TEST(Explain, FourWavefrontsOfFloat4AreNoConflict) {
  const Explanation explanation = explained(strided(Op::Load, 16, 1));
  EXPECT_EQ(explanation.verdict, "No conflict: 4 wavefronts");
  EXPECT_THAT(explanation.reason, HasSubstr("four phases of 8 lanes"));
}

TEST(Explain, SaysWhyALoadDidOrDidNotPair) {
  const auto runs = [](int lane) { return lane / 8; };
  EXPECT_THAT(explained(requestOf(Op::Load, 16, runs)).reason, HasSubstr("lane ^ 1 at the same address, so the load"));
  EXPECT_THAT(explained(requestOf(Op::Load, 16, [](int lane) { return lane % 2; })).reason, HasSubstr("lane ^ 2 at"));
  EXPECT_THAT(explained(requestOf(Op::Load, 16, [](int lane) { return lane % 4; })).reason,
              HasSubstr("lane 0 differs from lane 1, and lane 0 from lane 2"));
  EXPECT_THAT(explained(requestOf(Op::Store, 16, runs)).reason, HasSubstr("stores never do"));
}

TEST(Explain, KnowsAtomicsAndMatrices) {
  EXPECT_THAT(explained(strided(Op::Atomic, 4, 0)).reason, HasSubstr("Atomics never broadcast"));
  EXPECT_EQ(explained(strided(Op::AtomicCas, 4, 0)).verdict, "32-way conflict: 64 wavefronts where 2 would do");
  EXPECT_THAT(explained(strided(Op::AtomicInc, 4, 0)).reason, HasSubstr("the one atomic that broadcasts"));
  EXPECT_THAT(explained(strided(Op::LdmatrixX4, 16, 8)).reason, HasSubstr("Lanes 0 to 7, the rows of one matrix,"));
  EXPECT_THAT(explained(strided(Op::CpAsync, 16, 1)).verdict, HasSubstr("estimate"));
}

TEST(Explain, KnowsOlderGenerations) {
  EXPECT_THAT(explained(strided(Op::Load, 1, 1), "sm_13").reason, HasSubstr("broadcasts only one word"));
  EXPECT_THAT(explained(strided(Op::Load, 4, 16), "sm_13").reason, HasSubstr("multiple of the 16 banks"));
  EXPECT_THAT(explained(strided(Op::Load, 16, 1), "sm_20").reason, HasSubstr("quarter-warps"));
  EXPECT_THAT(explained(strided(Op::Load, 4, 2), "sm_35").reason, HasSubstr("within one 256-byte row"));
}

TEST(Explain, SaysWhenNoLaneIsActive) { EXPECT_EQ(explained({}).verdict, "No active lane: no wavefront"); }

}  // namespace
}  // namespace bankscope
