#include "model/arch.h"

#include <gtest/gtest.h>

#include "model/evidence.h"

namespace bankscope {
namespace {

TEST(Arch, AnswersToTheNamesPeopleUse) {
  for (const char* name : {"sm_90", "SM90", "9.0", "compute_90", "H100", "h200", "Hopper", "sm_90a"}) {
    EXPECT_EQ(archNamed(name).value().capability, (Capability{9, 0})) << name;
  }
  EXPECT_EQ(archNamed("RTX 4090").value().capability, (Capability{8, 9}));
  EXPECT_EQ(archNamed("sm_10").value().capability, (Capability{1, 0}));
  EXPECT_EQ(archNamed("sm_100").value().capability, (Capability{10, 0}));
  EXPECT_TRUE(archNamed("sm_90a").value().specific);
}

TEST(Arch, RefusesOtherNames) {
  for (const char* name : {"", "a", "sm_40", "sm_75a", "H10", "H100, H200"}) EXPECT_FALSE(archNamed(name)) << name;
}

TEST(Arch, OnlyKeplerHasABankMode) {
  EXPECT_EQ(withBankBytes(archNamed("K40").value(), 8).bankOf(8), 1);
  EXPECT_EQ(withBankBytes(defaultArch(), 8).bankOf(8), 2);
}

TEST(Arch, EvidenceDependsOnTheWidthWhereOnlyTheGuideSpeaks) {
  EXPECT_EQ(evidenceFor(Op::LdmatrixX4, 16, defaultArch()), Evidence::Verified);
  EXPECT_EQ(evidenceFor(Op::Load, 16, archNamed("A100").value()), Evidence::Reported);
  EXPECT_EQ(evidenceFor(Op::Store, 4, archNamed("B200").value()), Evidence::Documented);
  EXPECT_EQ(evidenceFor(Op::Store, 8, archNamed("B200").value()), Evidence::Assumed);
  EXPECT_EQ(evidenceFor(Op::Atomic, 4, archNamed("B200").value()), Evidence::Assumed);
  EXPECT_EQ(evidenceFor(Op::Load, 8, archNamed("K40").value()), Evidence::Documented);
}

}  // namespace
}  // namespace bankscope
