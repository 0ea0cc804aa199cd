#include <gmock/gmock.h>

#include "analysis/report.h"
#include "support/traces.h"

// These traces have no arrays and no source. tests/pipeline finds hazards in kernels.

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<DiagnosticCode> codesIn(const Trace& trace) {
  std::vector<DiagnosticCode> codes;
  for (const Diagnostic& each : reportOn(trace).diagnostics) codes.push_back(each.code);
  return codes;
}

/// Each of two warps stores 32 words, and then loads the other's.
Trace exchange(bool withBarrier, Reader reader = Reader::MachineCode) {
  HandTrace hand(64);
  hand.header.reader = reader;
  const SiteId store = hand.site(Op::Store);
  const SiteId load = hand.site(Op::Load);
  for (const int warp : {0, 1}) hand.issue(store, warp, 1, 32 * warp);
  if (withBarrier) hand.builder.addBlockBarrier();
  for (const int warp : {0, 1}) hand.issue(load, warp, 1, 32 - 32 * warp);
  return hand.finish();
}

TEST(Hazards, ARaceIsFoundWithNoArrayAndNoSource) {
  const Report report = reportOn(exchange(false));
  EXPECT_THAT(codesIn(exchange(false)), ElementsAre(DiagnosticCode::Race));
  EXPECT_EQ(report.diagnostics.at(0).message,
            "thread 0 reads byte 128, which thread 32 of another warp writes on an unknown line, with no barrier "
            "between; every thread of the block must pass a __syncthreads() between the two");
  EXPECT_THAT(codesIn(exchange(true)), IsEmpty());
}

TEST(Hazards, AnAddressJustBelowZeroIsOutsideMemory) {
  // As in `a[lane - 1] = 0`, where lane 0 wraps round to the last word of the address space.
  HandTrace hand;
  hand.issue(hand.site(Op::Store), 0, 1, -1);
  EXPECT_THAT(codesIn(hand.finish()), IsEmpty());
}

TEST(Hazards, AnUncostedSiteWithNoWidthHidesNoRace) {
  HandTrace hand(64);
  hand.builder.addSite({.bytes = 0, .unknownRequests = 1});
  const SiteId store = hand.site(Op::Store);
  for (const int warp : {0, 1}) hand.issue(store, warp, 1);
  EXPECT_THAT(codesIn(hand.finish()), ElementsAre(DiagnosticCode::Race));
}

TEST(Hazards, AnEstimateProvesNone) { EXPECT_THAT(codesIn(exchange(false, Reader::Estimate)), IsEmpty()); }

TEST(Hazards, TwoRacesWithNoSourceAreBothReported) {
  HandTrace hand(64);
  for (const int first : {0, 32}) {
    const SiteId store = hand.site(Op::Store);
    for (const int warp : {0, 1}) hand.issue(store, warp, 1, first);
  }
  EXPECT_THAT(codesIn(hand.finish()), ElementsAre(DiagnosticCode::Race, DiagnosticCode::Race));
}

TEST(Hazards, LanesOfAWarpNeedABarrierThatOrdersMemory) {
  const auto codesWith = [](std::optional<WarpBarrier> barrier) {
    HandTrace hand;
    hand.issue(hand.site(Op::Store), 0, 1);
    if (barrier) hand.builder.addWarpBarrier(0, *barrier);
    hand.issue(hand.site(Op::Load), 0, 0);
    return codesIn(hand.finish());
  };
  EXPECT_THAT(codesWith(std::nullopt), ElementsAre(DiagnosticCode::WarpRace));
  EXPECT_THAT(codesWith(WarpBarrier{.ordersMemory = false}), ElementsAre(DiagnosticCode::WarpRace));
  EXPECT_THAT(codesWith(WarpBarrier{.lanes = 0xffff}), ElementsAre(DiagnosticCode::WarpRace));
  EXPECT_THAT(codesWith(WarpBarrier{}), IsEmpty());
}

TEST(Hazards, AReadOfWhatNothingWroteIsFoundWithNoArray) {
  HandTrace hand;
  hand.issue(hand.site(Op::Store), 0, 1);
  hand.builder.addBlockBarrier();
  hand.issue(hand.site(Op::Load), 0, 1, 1);
  EXPECT_EQ(reportOn(hand.finish()).diagnostics.at(0).message, "thread 31 reads byte 128, which nothing has written");
}

}  // namespace
}  // namespace bankscope::test
