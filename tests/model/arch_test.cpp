#include "model/arch.h"

#include <gtest/gtest.h>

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
  EXPECT_EQ(evidenceFor(defaultArch(), 16, false), Evidence::Verified);
  EXPECT_EQ(evidenceFor(archNamed("A100").value(), 16, true), Evidence::Reported);
  EXPECT_EQ(evidenceFor(archNamed("B200").value(), 4, true), Evidence::Documented);
  EXPECT_EQ(evidenceFor(archNamed("B200").value(), 8, true), Evidence::Assumed);
}

}  // namespace
}  // namespace bankscope
