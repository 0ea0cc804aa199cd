#include "model/cost.h"

#include <gmock/gmock.h>

#include "support/records.h"

namespace bankscope {
namespace {

using test::requestOf;
using test::strided;
using testing::HasSubstr;
using testing::Optional;

Cost costOn(std::string_view arch, const Request& request) { return costOf(request, archNamed(arch).value()); }

TEST(Cost, ConsecutiveFloat4TakeFourWavefrontsWithoutConflict) {
  const Cost cost = costOn("sm_90", strided(Op::Load, 16, 1));
  EXPECT_EQ(cost.wavefronts, 4);
  EXPECT_EQ(cost.conflicts, 0);
  EXPECT_EQ(cost.ways, 1);
}

TEST(Cost, OnlyLoadsPairAndOnlyWhenTheWholeWarpIsInStep) {
  const auto runs = [](int lane) { return lane / 8; };
  EXPECT_EQ(costOn("sm_90", requestOf(Op::Load, 16, runs)).wavefronts, 2);
  EXPECT_EQ(costOn("sm_90", requestOf(Op::Store, 16, runs)).wavefronts, 4);
  EXPECT_EQ(costOn("sm_90", requestOf(Op::Load, 16, [](int lane) { return lane / 16 * 2 + lane % 2; })).wavefronts, 2);
  EXPECT_EQ(costOn("sm_90", requestOf(Op::Load, 16, [](int lane) { return lane % 4; })).wavefronts, 4);
  EXPECT_EQ(costOn("sm_90", requestOf(Op::Load, 16, [](int lane) { return lane == 31 ? 4 : lane / 8; })).wavefronts, 4);
}

TEST(Cost, AnEmptyPhaseTakesACycleButNoWavefront) {
  const Cost cost = costOn("sm_90", requestOf(Op::Store, 16, [](int lane) { return lane < 8 ? lane : -1; }));
  EXPECT_EQ(cost.wavefronts, 1);
  EXPECT_EQ(cost.cycles, 4);
}

TEST(Cost, ARequestWithoutLanesCostsNothing) { EXPECT_EQ(costOn("sm_90", Request{}), Cost{}); }

TEST(Cost, CompareAndSwapDoublesWavefrontsButNotConflicts) {
  const Cost cost = costOn("sm_90", strided(Op::AtomicCas, 4, 0));
  EXPECT_EQ(cost.wavefronts, 64);
  EXPECT_EQ(cost.conflicts, 31);
  EXPECT_EQ(cost.ways, 32);
  EXPECT_EQ(cost.freeWavefronts, 2);
}

TEST(Cost, WideCopiesCountAsStores) {
  EXPECT_EQ(costOn("sm_90", strided(Op::CpAsync, 16, 0)), costOn("sm_90", strided(Op::Store, 16, 0)));
  EXPECT_EQ(costOn("sm_90", strided(Op::CpAsync, 4, 0)).wavefronts, 32);
}

// The expectations for old generations are the examples in the programming guides of their day.
TEST(Cost, SixteenBanks) {
  EXPECT_EQ(costOn("sm_13", strided(Op::Load, 1, 1)).ways, 4);
  EXPECT_EQ(costOn("sm_13", strided(Op::Load, 8, 1)).ways, 2);
  EXPECT_EQ(costOn("sm_13", strided(Op::Load, 8, 1)).wavefronts, 8);
  EXPECT_EQ(costOn("sm_13", strided(Op::Load, 4, 16)).ways, 16);
  EXPECT_EQ(costOn("sm_13", strided(Op::Load, 4, 17)).conflicts, 0);
  EXPECT_EQ(costOn("sm_13", strided(Op::Load, 4, 0)).conflicts, 0);
  EXPECT_EQ(costOn("sm_13", strided(Op::Load, 4, 1)).cycles, 4);
}

TEST(Cost, Fermi) {
  EXPECT_EQ(costOn("sm_20", strided(Op::Load, 1, 1)).wavefronts, 1);
  EXPECT_EQ(costOn("sm_20", strided(Op::Load, 8, 1)).conflicts, 0);
  EXPECT_EQ(costOn("sm_20", strided(Op::Load, 16, 1)).ways, 2);
  EXPECT_EQ(costOn("sm_20", strided(Op::Load, 16, 8)).ways, 9);
}

TEST(Cost, KeplerInBothModes) {
  for (const int stride : {1, 2, 3}) EXPECT_EQ(costOn("sm_35", strided(Op::Load, 4, stride)).conflicts, 0) << stride;
  EXPECT_EQ(costOn("sm_35", strided(Op::Load, 4, 32)).ways, 16);
  EXPECT_EQ(costOf(strided(Op::Load, 8, 1), withBankBytes(archNamed("sm_35").value(), 8)).wavefronts, 1);
}

TEST(Validity, NamesWhatTheGpuCannotDo) {
  Request misaligned = strided(Op::Load, 8, 1);
  misaligned.place(5, 44);
  EXPECT_THAT(whyInvalid(misaligned, defaultArch()), Optional(HasSubstr("lane 5 is misaligned")));
  EXPECT_THAT(whyInvalid(strided(Op::Load, 3, 0), defaultArch()), Optional(HasSubstr("1, 2, 4, 8 or 16")));
  EXPECT_THAT(whyInvalid(strided(Op::StmatrixX1, 16, 1), archNamed("A100").value()), Optional(HasSubstr("9.0")));
}

TEST(Validity, AddressesThatLdmatrixIgnoresMayBeAnything) {
  Request request = strided(Op::LdmatrixX1, 16, 1);
  request.place(8, 3);
  EXPECT_EQ(whyInvalid(request, defaultArch()), std::nullopt);
  EXPECT_EQ(costOf(request, defaultArch()).wavefronts, 1);
}

TEST(Cost, AddingOneBroadcastsOnlyFromAmpere) {
  EXPECT_EQ(costOn("sm_75", strided(Op::AtomicInc, 4, 0)).wavefronts, 32);
  EXPECT_EQ(costOn("sm_80", strided(Op::AtomicInc, 4, 0)).wavefronts, 1);
}

}  // namespace
}  // namespace bankscope
