#include <gmock/gmock.h>

#include "analysis/report.h"
#include "sass/assembly.h"

namespace bankscope::test {
namespace {

/// Each of two warps copies its own words of two stages. R5 holds the address of the other warp's word.
Outcome outcomeOf(const std::string& code) {
  return readingOf(runCode("LOP3.LUT R5, R2, 0x80, RZ, 0x3c, !PT; ISETP.NE.AND P2, PT, R3, RZ, PT;" + code,
                           {.block = {.x = 64}})
                       .trace)
      .outcome();
}

constexpr auto firstStage = "LDGSTS.E [R2], [R6.64]; LDGDEPBAR;";

TEST(SassCopies, ACopyNeedsAWaitAndThenABarrier) {
  const std::string copy = firstStage;
  EXPECT_EQ(outcomeOf(copy + "DEPBAR.LE SB0, 0x0; BAR.SYNC 0x0; LDS R8, [R5];"), Outcome::Done);
  EXPECT_EQ(outcomeOf(copy + "BAR.SYNC 0x0; LDS R8, [R5];"), Outcome::AtFault);
  EXPECT_EQ(outcomeOf(copy + "BAR.SYNC 0x0; DEPBAR.LE SB0, 0x0; LDS R8, [R5];"), Outcome::AtFault);
  EXPECT_EQ(outcomeOf(copy + "LDS R8, [R2];"), Outcome::AtFault);
  EXPECT_EQ(outcomeOf(copy + "DEPBAR.LE SB0, 0x0; LDS R8, [R2];"), Outcome::Done);
}

TEST(SassCopies, AWaitLeavesTheLatestGroups) {
  const std::string stages =
      firstStage + std::string("LDGSTS.E [R2+0x100], [R6.64]; LDGDEPBAR; DEPBAR.LE SB0, 0x1; BAR.SYNC 0x0;");
  EXPECT_EQ(outcomeOf(stages + "LDS R8, [R5];"), Outcome::Done);
  EXPECT_EQ(outcomeOf(stages + "LDS R8, [R5+0x100];"), Outcome::AtFault);
}

TEST(SassCopies, AWaitUnderABranchOnDataMayHaveRun) {
  EXPECT_EQ(outcomeOf(firstStage + std::string("@P2 BRA `(on); DEPBAR.LE SB0, 0x0; on: BAR.SYNC 0x0; LDS R8, [R5];")),
            Outcome::Done);
}

}  // namespace
}  // namespace bankscope::test
