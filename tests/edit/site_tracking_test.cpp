#include "edit/site_tracking.h"

#include <gtest/gtest.h>

#include "support/scripts.h"

namespace bankscope {
namespace {

std::optional<SiteId> siteAfter(const std::string& before, SiteId site, const std::string& after) {
  const auto traceOf = [](const std::string& body) {
    return test::analysisOf("__shared__ float a[64], b[64];\n" + body).written.trace;
  };
  return sameSiteIn(traceOf(after), traceOf(before), site);
}

TEST(SiteTracking, FollowsASiteThatLinesAboveItMove) {
  EXPECT_EQ(siteAfter("a[lane];\nb[lane];", 1, "b[0] = 1;\na[lane];\nb[lane];"), 2U);
  EXPECT_EQ(siteAfter("a[lane];\nb[lane];", 1, "b[lane];"), 0U);
}

TEST(SiteTracking, KeepsASiteWhoseIndexIsBeingTyped) {
  EXPECT_EQ(siteAfter("a[lane];\nb[lane];", 1, "a[lane];\nb[lane * 2];"), 1U);
  EXPECT_EQ(siteAfter("a[lane];\nb[lane];", 1, "a[lane];\nb[lane * 2];\na[0];"), 1U);
}

TEST(SiteTracking, TakesTheNearestOfSeveralWithOneText) {
  EXPECT_EQ(siteAfter("a[lane];\nb[0];\na[lane];", 2, "b[1] = 0;\na[lane];\nb[0];\na[lane];"), 3U);
}

TEST(SiteTracking, ADeletedSiteIsGone) {
  EXPECT_EQ(siteAfter("a[lane];\nb[lane] = 0;", 1, "a[lane];\n"), std::nullopt);
}

}  // namespace
}  // namespace bankscope
