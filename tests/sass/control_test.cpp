#include <gmock/gmock.h>

#include "analysis/report.h"
#include "sass/assembly.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using testing::UnorderedElementsAre;

constexpr LaneMask lowHalf = 0xffff;

/// P0 is on in the lower half of the first warp, P1 in the whole first warp, and P2 depends on data.
Trace traceOf(const std::string& code, std::uint32_t threads = 32) {
  return runCode(
             "ISETP.LT.AND P0, PT, R0, 0x10, PT; ISETP.LT.AND P1, PT, R0, 0x20, PT; ISETP.LT.AND P2, PT, R3, RZ, PT;" +
                 code,
             {.block = {.x = threads}})
      .trace;
}

std::vector<DiagnosticCode> findingsIn(const Trace& trace) {
  std::vector<DiagnosticCode> codes;
  for (const Diagnostic& diagnostic : reportOn(trace).diagnostics) codes.push_back(diagnostic.code);
  return codes;
}

TEST(SassControl, LanesThatPartStayApartUntilTheyWaitForEachOther) {
  const std::string parted = "@P0 BRA `(join); NOP; join: STS [R2], RZ;";
  EXPECT_THAT(masksOf(traceOf(parted)), UnorderedElementsAre(lowHalf, ~lowHalf));
  for (const std::string wait : {"BSYNC B0;", "WARPSYNC 0xffffffff;", "BAR.SYNC 0x0;"}) {
    EXPECT_THAT(masksOf(traceOf("BSSY B0, `(join); @P0 BRA `(join); NOP; join:" + wait + "STS [R2], RZ;")),
                ElementsAre(allLanes));
  }
}

TEST(SassControl, TwoArmsMayUseOneConvergenceBarrier) {
  const auto arm = [](const std::string& name) {
    return "BSSY B1, `(" + name + "); @P3 BRA `(" + name + "); NOP;" + name + ": BSYNC B1; STS [R2], RZ; EXIT;";
  };
  EXPECT_THAT(
      masksOf(traceOf("LOP3.LUT P3, RZ, R0, 0x1, RZ, 0xc0, !PT; @P0 BRA `(other);" + arm("a") + "other:" + arm("b"))),
      UnorderedElementsAre(lowHalf, ~lowHalf));
}

TEST(SassControl, NobodyWaitsForLanesThatBreakOutOrExit) {
  EXPECT_THAT(
      masksOf(traceOf("BSSY B0, `(out); BSSY B1, `(in); @P0 BREAK B1; @P0 BRA `(out); in: BSYNC B1; STS [R2], RZ;"
                      "out: BSYNC B0; STS [R2], RZ;")),
      ElementsAre(~lowHalf, allLanes));
  EXPECT_THAT(masksOf(traceOf("@!P0 EXIT; BAR.SYNC 0x0; STS [R2], RZ;", 64)), ElementsAre(lowHalf));
}

TEST(SassControl, AnInstructionWithEveryLaneOffCostsNothing) {
  EXPECT_THAT(traceOf("@!PT LDS RZ, [RZ]; STS [R2], RZ;").sites, testing::SizeIs(1));
}

TEST(SassControl, ABranchOnDataAroundOtherCodeCostsTheReportNothing) {
  for (const std::string code : {"@P2 BRA `(on); FADD R3, R3, 1; on:", "again: LDG.E R3, [R4.64]; @P2 BRA `(again);",
                                 "@!P2 BRA `(on); MOV R2, RZ; BPT.TRAP 0x1; on:"}) {
    const Trace trace = traceOf(code + "STS [R2], RZ; @P2 EXIT; STG.E [R4.64], R3;");
    EXPECT_TRUE(trace.complete) << code;
    EXPECT_THAT(messagesOf(trace), IsEmpty());
    EXPECT_THAT(masksOf(trace), ElementsAre(allLanes));
  }
}

TEST(SassControl, WhatSuchABranchGuardsIsUnknownAfterIt) {
  for (const std::string code :
       {"@P2 BRA `(on); MOV R2, RZ; on:", "STL [R1+-0x4], R2; @P2 BRA `(on); STL [R1+-0x4], RZ; on: LDL R2, [R1+-0x4];",
        "@P2 CALL.REL.NOINC `($f); BRA `(on); $f: MOV R2, RZ; RET.REL.NODEC R20 `($f); on:"}) {
    const Trace trace = traceOf(code + "STS [R2], RZ;");
    EXPECT_FALSE(trace.complete) << code;
    EXPECT_THAT(messagesOf(trace), ElementsAre(StartsWith("unknown-value: the address of 'STS [R2], RZ'"))) << code;
  }
}

TEST(SassControl, ABranchOnDataAroundAnAccessIsAssumedAndSaid) {
  for (const std::string code :
       {"@P2 BRA `(on); LDS RZ, [R2]; on:", "@P2 LDS RZ, [R2];", "again: LDS RZ, [R2]; @P2 BRA `(again);",
        "@P2 BRA `(in); BRA `(on); in: LDS RZ, [R2]; on:"}) {
    const Trace trace = traceOf(code + "STS [R2], RZ;");
    EXPECT_FALSE(trace.complete) << code;
    EXPECT_THAT(messagesOf(trace),
                ElementsAre(testing::AllOf(StartsWith("assumed:"), HasSubstr("data from global memory"))));
    EXPECT_THAT(trace.sites, ElementsAre(testing::Field(&Site::assumed, true), testing::Field(&Site::assumed, false)))
        << code;
    EXPECT_FALSE(trace.requests.back().assumed) << code;
  }
}

TEST(SassControl, ALoopThatCannotEndIsRefused) {
  EXPECT_THAT(messagesOf(traceOf("again: BRA `(again);")), ElementsAre("limit: thread 0 never leaves this loop"));
  EXPECT_THAT(messagesOf(traceOf("$f: CALL.REL.NOINC `($f);")), ElementsAre("limit: calls nest more than 256 deep"));
  std::stop_source stop;
  stop.request_stop();
  const sass::Listing listing = assembled("again: NOP; BRA `(again);");
  EXPECT_EQ(outcomeOf(sass::runKernel(listing, listing.kernels[0], {}, stop.get_token()).trace.diagnostics),
            Outcome::Broken);
}

TEST(SassControl, ALaunchThatWouldFailIsRefused) {
  EXPECT_THAT(messagesOf(traceOf("STS [R2], RZ;", 1025)), ElementsAre(StartsWith("setting: this launch would fail")));
  EXPECT_THAT(findingsIn(runCode("STS [R2], RZ;", {.dynamicBytes = 200'000}).trace),
              ElementsAre(DiagnosticCode::Capacity));
}

TEST(SassHazards, AMissingBarrierIsARace) {
  const auto exchange = [](const std::string& between) {
    return findingsIn(traceOf("STS [R2], R3; LOP3.LUT R8, R2, 0x80, RZ, 0x3c, !PT;" + between + "LDS R9, [R8];", 64));
  };
  EXPECT_THAT(exchange(""), ElementsAre(DiagnosticCode::Race));
  EXPECT_THAT(exchange("BAR.SYNC 0x0;"), IsEmpty());
  EXPECT_THAT(exchange("BAR.SYNC 0x3, 0x40;"), IsEmpty());
}

TEST(SassHazards, NamedBarriersOrderWarpsAndSayThatRacesWereNotLookedFor) {
  const Trace trace = traceOf(
      "@P1 BRA `(read); STS [R2+-0x80], R3; BAR.ARV 0x1, 0x40; EXIT; read: BAR.SYNC 0x1, 0x40; LDS R9, [R2];", 64);
  EXPECT_TRUE(trace.complete);
  EXPECT_THAT(findingsIn(trace), ElementsAre(DiagnosticCode::RacesUnchecked));
  EXPECT_THAT(findingsIn(traceOf("STS [R2], R3; @P1 BAR.SYNC 0x1, 0x40; BAR.SYNC 0x0;", 64)),
              testing::Contains(DiagnosticCode::DivergentBarrier));
}

TEST(SassHazards, AnAccessOutsideTheBlocksMemoryOrOffItsAlignmentIsAnError) {
  const auto run = [](const char* code) { return messagesOf(runCode(code, {.dynamicBytes = 0}).trace); };
  EXPECT_THAT(run("STS [R2+0xf80], RZ;"), IsEmpty());
  EXPECT_THAT(run("STS [R2+0xf84], RZ;"),
              ElementsAre(HasSubstr("out of bounds: thread 31 moves 4 bytes at byte 4096")));
  EXPECT_THAT(run("STS [R2+-0x4], RZ;"), ElementsAre(HasSubstr("out of bounds: thread 0 moves 4 bytes at byte -4")));
  EXPECT_THAT(run("STS.64 [R2], RZ;"), ElementsAre(HasSubstr("misaligned: thread 1 moves 8 bytes at byte 4")));
}

}  // namespace
}  // namespace bankscope::test
