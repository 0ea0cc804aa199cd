#include <gmock/gmock.h>

#include "sass/assembly.h"

// What an instruction leaves in a register. Arithmetic is held to the host's compiler by tools/check-random-kernels, so
// these are about warps, memory, and what must not be known.

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Shows R10 as the address of a byte.
Trace shown(const std::string& code, const sass::KernelCall& call = {}) {
  return runCode(code + "LDS.U8 RZ, [R10];", call).trace;
}

void expectLanes(const std::string& code, int (*expected)(int lane), const sass::KernelCall& call = {}) {
  const Trace trace = shown(code, call);
  std::vector<int> addresses(warpLanes);
  for (int lane = 0; lane < warpLanes; ++lane) addresses[lane] = expected(lane);
  EXPECT_TRUE(trace.complete) << code << testing::PrintToString(messagesOf(trace));
  EXPECT_EQ(lastAddresses(trace), addresses) << code;
}

void expectUnknown(const std::string& code, const std::string& because, const sass::KernelCall& call = {}) {
  const Trace trace = shown(code, call);
  EXPECT_FALSE(trace.complete) << code;
  EXPECT_GT(trace.sites.back().unknownRequests, 0U) << code;
  EXPECT_THAT(messagesOf(trace), testing::Contains(HasSubstr(because))) << code;
}

// The PTX manual defines these, under shfl.sync, vote.sync, match.sync and redux.sync.
TEST(SassValues, ShufflesStayInTheirSegments) {
  expectLanes("SHFL.IDX PT, R10, R0, 0x3, 0x181f;", [](int lane) { return lane / 8 * 8 + 3; });
  expectLanes("SHFL.UP PT, R10, R0, 0x2, 0x1800;", [](int lane) { return lane % 8 < 2 ? lane : lane - 2; });
  expectLanes("SHFL.DOWN PT, R10, R0, 0x5, 0x101f;", [](int lane) { return lane % 16 > 10 ? lane : lane + 5; });
  expectLanes("SHFL.BFLY PT, R10, R0, 0x6, 0x1f;", [](int lane) { return lane ^ 6; });
  expectLanes("SHFL.UP P0, RZ, R3, 0x4, RZ; SEL R10, R0, RZ, P0;", [](int lane) { return lane < 4 ? 0 : lane; });
}

TEST(SassValues, AShortIsKnownWhateverTheUpperHalfOfItsRegisterHolds) {
  const std::string merged = "PRMT R11, R0, 0x7610, R3;";
  expectLanes(merged + "PRMT R10, R11, 0x9910, RZ;", [](int lane) { return lane; });
  expectLanes(merged + "IADD3 R12, -R11, 0x20, RZ; LOP3.LUT R10, R12, 0xff, RZ, 0xc0, !PT;",
              [](int lane) { return 32 - lane; });
  expectLanes(merged + "STS.U16 [R2], R11; LDS.U16 R10, [R2];", [](int lane) { return lane; });
  expectUnknown(merged + "MOV R10, R11;", "global memory");
  expectUnknown(merged + "LOP3.LUT R10, R11, 0x100ff, RZ, 0xc0, !PT;", "global memory");
  expectUnknown(merged + "SHF.R.U32.HI R12, RZ, 0x4, R11; PRMT R10, R12, 0x9910, RZ;", "global memory");
  expectUnknown(merged + "LDG.E R11, [R4.64]; PRMT R10, R11, 0x9910, RZ;", "global memory");
}

TEST(SassValues, AnInstructionSeesWhatEarlierOnesWroteUnderTheSameUnknownGuard) {
  const std::string guarded = "ISETP.GT.AND P0, PT, R3, RZ, PT; MOV R10, RZ; @P0 IADD3 R10, R0, 0x1, RZ;";
  const Trace trace = runCode(guarded + "@P0 LDS.U8 RZ, [R10];").trace;
  EXPECT_FALSE(trace.complete);
  EXPECT_TRUE(trace.sites.back().assumed);
  EXPECT_EQ(lastAddresses(trace).back(), 32);
  for (const char* use : {"", "@!P0 ", "ISETP.LT.AND P0, PT, R3, 0x9, PT; @P0 ", "LDG.E R10, [R4.64]; @P0 "})
    expectUnknown(guarded + use, "global memory");
}

// This is what nvcc makes of a __ballot_sync by each half of a warp.
TEST(SassValues, AVoteAfterAnExclusiveSyncSeesOnlyItsMask) {
  const auto halves = [](const std::string& mask) {
    return "ISETP.LT.AND P0, PT, R0, 0x10, PT; ISETP.LT.AND P1, PT, R0, 0x13, PT; MOV R5, 0xffff; SEL R5, R5, "
           "0xffff0000, P0;"
           "BSSY B0, `(.L_x_0); WARPSYNC.EXCLUSIVE " +
           mask + "; VOTE.ANY R6, PT, P1; POPC R10, R6; BSYNC B0; .L_x_0:";
  };
  expectLanes(halves("R5"), [](int lane) { return lane < 16 ? 16 : 3; });
  expectUnknown(halves("R3"), "VOTE");
}

// nvcc puts this test before a vote that is right only if all lanes have one mask.
TEST(SassValues, AllLanesTakeADivergenceBranchIfAnyHasItsGuardOff) {
  const std::string branch = "UMOV UR4, 0xffffffff; MOV R10, RZ; @P0 BRA.DIV UR4, `(.L_x_0); MOV R10, R0; .L_x_0:";
  expectLanes("ISETP.LT.AND P0, PT, R0, 0x8, PT;" + branch, [](int) { return 0; });
  expectLanes("ISETP.LT.AND P0, PT, R0, 0x20, PT;" + branch, [](int lane) { return lane; });
}

TEST(SassValues, LanesVoteMatchAndReduce) {
  const std::string few = "ISETP.LT.AND P0, PT, R0, 0x5, PT;";
  expectLanes(few + "VOTE.ANY R10, PT, P0;", [](int) { return 31; });
  expectLanes(few + "VOTE.ALL P1, P0; SEL R10, R0, 0x7, P1;", [](int) { return 7; });
  expectLanes(few + "VOTE.ANY R11, PT, P0; S2R R12, SR_LTMASK; LOP3.LUT R11, R11, R12, RZ, 0xc0, !PT; POPC R10, R11;",
              [](int lane) { return std::min(lane, 5); });
  expectLanes("SHF.R.U32.HI R11, RZ, 0x2, R0; MATCH.ANY R11, R11; FLO.U32 R10, R11;",
              [](int lane) { return lane | 3; });
  expectLanes("REDUX.SUM UR4, R0; MOV R10, UR4;", [](int) { return 496; });
  expectLanes("ELECT P0, URZ, PT; SEL R10, RZ, 0x9, P0;", [](int lane) { return lane == 0 ? 0 : 9; });
}

TEST(SassValues, PredicatesSurviveInARegister) {
  expectLanes(
      "ISETP.LT.AND P2, PT, R0, 0x5, PT; P2R R11, PR, RZ, 0x4; PLOP3.LUT P2, PT, PT, PT, PT, 0x8, 0x0;"
      "R2P PR, R11, 0x4; SEL R10, R0, R11, P2;",
      [](int lane) { return lane < 5 ? lane : 0; });
}

TEST(SassValues, AnUnknownThatHasNoSayDoesNoHarm) {
  expectLanes("LOP3.LUT R10, R3, RZ, R0, 0xea, !PT;", [](int lane) { return lane; });
  expectLanes("PRMT R10, R0, 0x1110, R3;", [](int lane) { return lane; });
  expectLanes("ISETP.LT.AND P0, PT, R3, RZ, !PT; SEL R10, R3, R0, P0;", [](int lane) { return lane; });
  expectUnknown("LOP3.LUT R10, R3, 0x1, R0, 0xea, !PT;", "data from global memory");
}

TEST(SassValues, NothingStaleIsLeft) {
  const std::string known = "MOV R8, RZ; MOV R10, RZ;";
  expectUnknown(known + "LDG.E.128 R8, [R4.64];", "data from global memory");
  expectUnknown(known + "HMMA.16816.F32 R8, R12, R16, RZ;", "'HMMA.16816.F32 R8, R12, R16, RZ' at 0x60");
  expectUnknown(known + "ISETP.LT.AND P0, PT, R3, RZ, PT; @P0 MOV R10, 0x4;", "data from global memory");
  expectUnknown(known + "ULDC.128 UR8, c[0x0][0x100]; MOV R10, UR10;", "filled in only when the kernel is launched");
  // A modifier that the table lacks may widen the result.
  expectUnknown(known + "IMAD.NOVEL R8, RZ, RZ, RZ;",
                "'IMAD.NOVEL R8, RZ, RZ, RZ' at 0x60, whose result is not worked out");
  expectUnknown(known + "IADD3 R10, R0.NOVEL, RZ, RZ;", "not worked out");
  expectUnknown("MUFU.SIN R10, RZ;", "not worked out");
  expectUnknown("CS2R.32 R10, SR_CLOCKLO;", "the clock");
  expectUnknown("", "nothing has written");
}

TEST(SassValues, AnUnknownOpcodeOrKindOfAccessStopsTheRun) {
  for (const std::string text : {"NOVEL R8, R0", "LDS.NOVEL R8, [R2]", "BRA.NOVEL `(end)", "BRA `(nowhere)"}) {
    const Trace trace = runCode("STS [R2], RZ;" + text + "; end: STS [R2], RZ;").trace;
    EXPECT_FALSE(trace.complete);
    EXPECT_EQ(trace.requests.size(), 1U);
    EXPECT_THAT(messagesOf(trace), ElementsAre(HasSubstr("unsupported: '" + text + "' at 0x50")));
  }
}

TEST(SassValues, AParameterIsAskedForOnlyIfAnAddressNeedsIt) {
  const std::string code = "IMAD R11, R0, c[0x0][0x160], RZ; IMAD R10, R0, c[0x0][0x164], RZ; STS [R10], R11;";
  const sass::KernelRun without = runCode(code, {.arguments = {{}, {.name = "pitch"}}});
  EXPECT_THAT(without.missingParameters, ElementsAre(1));
  EXPECT_THAT(messagesOf(without.trace), ElementsAre(HasSubstr("give it a value with arg(pitch, ...)")));
  EXPECT_THAT(messagesOf(runCode(code).trace), ElementsAre(HasSubstr("arg(1, ...)")));
  expectLanes(code, [](int lane) { return 12 * lane; }, {.arguments = {{}, sass::Argument::of(12)}});
}

TEST(SassValues, SharedMemoryGivesBackWhatNoOrderOfWarpsCouldChange) {
  const sass::KernelCall twoWarps{.block = {.x = 64}};
  const std::string store = "STS [R2], R0; LOP3.LUT R11, R2, 0x80, RZ, 0x3c, !PT;";
  expectLanes(store + "BAR.SYNC 0x0; LDS R10, [R11];", [](int lane) { return lane; }, twoWarps);
  expectLanes(store + "LDS.U8 R10, [R2];", [](int lane) { return 32 + lane; }, twoWarps);
  expectUnknown(store + "LDS R10, [R11];", "nothing has written", twoWarps);
  expectUnknown("STS [RZ], R0; LDS R10, [RZ];", "the order in which threads");
  expectUnknown("STS [R2], R0; STS [R3], RZ; LDS R10, [R2];", "data from global memory");
}

TEST(SassValues, AtomicsLeaveAKnownSumAndReturnAnUnknownOne) {
  const std::string add = "STS [RZ], RZ; BAR.SYNC 0x0; ATOMS.ADD R10, [RZ], R0;";
  expectLanes(add + "BAR.SYNC 0x0; LDS R10, [RZ];", [](int) { return 63 * 64 / 2; }, {.block = {.x = 64}});
  expectUnknown(add, "the order in which threads");
}

TEST(SassValues, ABarrierCountsOverTheBlock) {
  expectLanes("ISETP.LT.AND P0, PT, R0, 0x29, PT; BAR.RED.POPC 0x0, P0; B2R.RESULT R10;", [](int) { return 41; },
              {.block = {.x = 64}});
}

TEST(SassValues, AGenericPointerIssuesARequestOnlyWhereItLeadsIntoSharedMemory) {
  const std::string pointer = "ISETP.LT.AND P0, PT, R0, 0x8, PT; MOV R8, R2; SEL R9, R3, c[0x0][0x1c], !P0;";
  EXPECT_THAT(masksOf(runCode("ISETP.LT.AND P0, PT, R0, 0x8, PT; MOV R8, R2; MOV R9, 0x5; @P0 MOV R9, c[0x0][0x1c];"
                              "LD.E R10, [R8.64];")
                          .trace),
              ElementsAre(0xff));
  EXPECT_TRUE(runCode("MOV R9, R3; LD.E R10, [R8.64];").trace.complete);
  EXPECT_FALSE(runCode(pointer + "LD.E R10, [R8.64];").trace.complete);
}

}  // namespace
}  // namespace bankscope::test
