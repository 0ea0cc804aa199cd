#include "trace/builder.h"

#include <gmock/gmock.h>

#include "support/traces.h"
#include "trace/rules.h"
#include "trace/site_map.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Builder, ListsRequestsByIntervalAndThenByWarpWhateverOrderTheyCameIn) {
  HandTrace hand(64);
  const SiteId site = hand.site(Op::Load);
  hand.issue(site, 1, 1);
  hand.issue(site, 0, 2);
  hand.builder.addWarpBarrier(1, {});
  hand.issue(site, 1, 3);
  hand.builder.addBlockBarrier();
  hand.issue(site, 0, 1);
  const Trace trace = hand.finish();

  // The interval, the warp, the warp's barriers passed, and lane 1's address.
  std::vector<std::array<std::uint32_t, 4>> order;
  order.reserve(trace.requests.size());
  for (const TracedRequest& each : trace.requests) {
    order.push_back({each.interval, each.warp, each.warpInterval, trace.patterns[each.pattern].address[1]});
  }
  EXPECT_EQ(order, (decltype(order){{0, 0, 0, 8}, {0, 1, 0, 4}, {0, 1, 1, 12}, {1, 0, 0, 4}}));
  EXPECT_EQ(trace.patterns.size(), 3U);
  EXPECT_TRUE(trace.complete);
}

TEST(Builder, WorksOutLinesAndColumnsWhateverEndsTheLines) {
  HandTrace hand;
  hand.header.sources = Sources::of({"a.cu", "\xEF\xBB\xBFxy\r\nz\rw\n"});
  for (const std::uint32_t at : {0, 4, 7, 9, 11}) hand.site(Op::Load, 4, Location::of({0, at, at}));
  std::vector<LineColumn> starts;
  for (const Site& site : hand.finish().sites) starts.push_back({site.location.line, site.location.column});
  EXPECT_EQ(starts, (decltype(starts){{1, 1}, {1, 2}, {2, 1}, {3, 1}, {4, 1}}));
}

TEST(Builder, ATraceWithAnUnknownRequestIsNotComplete) {
  HandTrace hand;
  hand.builder.addSite({.unknownRequests = 1});
  EXPECT_FALSE(hand.finish().complete);
}

TEST(Builder, GivesAnErrorInPlaceOfATraceThatBreaksARule) {
  HandTrace hand(32);
  hand.issue(hand.site(Op::Load), 1, 1);
  const Trace trace = hand.finish();
  EXPECT_THAT(trace.requests, IsEmpty());
  EXPECT_EQ(outcomeOf(trace.diagnostics), Outcome::Broken);
  EXPECT_THAT(trace.diagnostics.at(0).message, HasSubstr("request 0 comes from a warp that the block does not have"));
  EXPECT_EQ(whyInvalid(trace), std::nullopt);
}

TEST(Rules, EachIsChecked) {
  const auto brokenBy = [](void (*spoil)(Trace&)) {
    HandTrace hand(64);
    hand.header.sources = Sources::of({"a.cu", "text"});
    const SiteId site = hand.site(Op::Load);
    hand.issue(site, 0, 1);
    hand.issue(site, 1, 1);
    Trace trace = hand.finish();
    spoil(trace);
    return whyInvalid(trace).value_or("");
  };
  EXPECT_EQ(brokenBy([](Trace&) {}), "");
  EXPECT_THAT(brokenBy([](Trace& t) { t.sources.script = 1; }), HasSubstr("script"));
  EXPECT_THAT(brokenBy([](Trace& t) { t.sources.calls = {{.caller = 0}}; }), HasSubstr("call 0"));
  EXPECT_THAT(brokenBy([](Trace& t) { t.sites[0].location = Location::of({0, 2, 5}); }), HasSubstr("site 0"));
  EXPECT_THAT(brokenBy([](Trace& t) { t.sites[0].location.line = 3; }), HasSubstr("site 0"));
  EXPECT_THAT(brokenBy([](Trace& t) { t.sites[0].array = 0; }), HasSubstr("array"));
  EXPECT_THAT(brokenBy([](Trace& t) { t.arrays = {{.elementBytes = 0}}; }), HasSubstr("no size"));
  EXPECT_THAT(brokenBy([](Trace& t) { t.iterations = {{}}; }), HasSubstr("iteration 0"));
  EXPECT_THAT(brokenBy([](Trace& t) { t.patterns[0].active = 0; }), HasSubstr("no active lane"));
  EXPECT_THAT(brokenBy([](Trace& t) { t.patterns[0].address[3] = 2; }), HasSubstr("misaligned"));
  EXPECT_THAT(brokenBy([](Trace& t) { t.sites[0].bytes = 8; }), HasSubstr("width"));
  EXPECT_THAT(brokenBy([](Trace& t) { t.requests[0].pattern = 1; }), HasSubstr("not there"));
  EXPECT_THAT(brokenBy([](Trace& t) { t.requests[0].warpInterval = 1; }), HasSubstr("more barriers"));
  EXPECT_THAT(brokenBy([](Trace& t) { t.requests[0].interval = 1; }), HasSubstr("request 1 is out of order"));
}

/// The script is the second file, and its line 7 calls into a header that was not read.
Sources withLibrary() {
  return {.files = {{"lib.h"}, {"k.cu"}},
          .script = 1,
          .calls = {{.file = 1, .line = 7}, {.file = 0, .line = 20, .caller = 0}}};
}

TEST(Location, LeadsThroughItsCallsToTheScriptWhicheverFileThatIs) {
  const Sources sources = withLibrary();
  const Location inLibrary{.file = 0, .line = 90, .caller = 1};
  EXPECT_EQ(sources.inScript(inLibrary).value().line, 7);
  EXPECT_EQ(sources.inScript({.file = 0, .line = 90}), std::nullopt);
  EXPECT_EQ(sources.inScript({}), std::nullopt);
  EXPECT_EQ(lineNameOf(sources, inLibrary), "line 90 of lib.h");
  EXPECT_EQ(lineNameOf(sources, sources.calls[0]), "line 7");
  EXPECT_EQ(lineNameOf(Sources{}, {}), "an unknown line");
  EXPECT_EQ(lineNameOf(sources, {.file = inLibrary.file}), "an unknown line");
}

TEST(SiteMap, JoinsTwoTracesByLineKindAndArrayManyToMany) {
  HandTrace written;
  written.header.sources = Sources::of({"k.cu"});
  written.header.arrays = {{.name = "a"}, {.name = "b"}};
  for (const ArrayId array : {0, 0, 1}) written.builder.addSite({.location = {.file = 0, .line = 7}, .array = array});
  written.site(Op::Store, 4, {.file = 0, .line = 7});

  HandTrace compiled;
  compiled.header.sources = withLibrary();
  compiled.header.arrays = {{.name = "b"}, {.name = "a"}};
  compiled.builder.addSite({.location = {.file = 0, .line = 90, .caller = 1}, .array = 1});
  compiled.site(Op::Store, 4, {.file = 1, .line = 7});
  compiled.site(Op::Store, 4, {.file = 1, .line = 7});
  compiled.site(Op::Load);

  const SiteMap map = siteMapByLine(written.finish(), compiled.finish());
  EXPECT_THAT(map.originsOf(0), ElementsAre(0, 1));
  EXPECT_THAT(map.compiledFrom(1), ElementsAre(0));
  EXPECT_THAT(map.ownedBy(1), IsEmpty());
  EXPECT_THAT(map.compiledFrom(2), IsEmpty());
  EXPECT_THAT(map.ownedBy(3), ElementsAre(1, 2));
  EXPECT_EQ(map.ownerOf(3), std::nullopt);
}

}  // namespace
}  // namespace bankscope::test
