#include <gmock/gmock.h>

#include "support/files.h"
#include "support/scripts.h"

namespace bankscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The body begins on line 2.
Analysis kernelOf(const std::string& body, const std::string& block = "64", const std::string& arch = "sm_90") {
  return test::analysisOf(
      "__global__ void k(const int* in, int* out) { __shared__ int s[256]; int t = threadIdx.x;\n" + body + "\n}",
      {{"block", block}, {"arch", arch}});
}

std::vector<std::string> findingsIn(const std::string& body, const std::string& block = "64") {
  return test::findingsOf(kernelOf(body, block));
}

std::string messageOn(const std::string& body, const std::string& block = "64") {
  return kernelOf(body, block).written.report.diagnostics.at(0).message;
}

TEST(Race, AMissingBarrierIsOneErrorThatSaysWhereItBelongs) {
  const Analysis analysis = kernelOf("s[t] = in[t];\nout[t] = s[63 - t];");
  EXPECT_THAT(test::findingsOf(analysis), ElementsAre("race 3"));
  EXPECT_EQ(analysis.outcome(), Outcome::AtFault);
  EXPECT_EQ(analysis.written.report.diagnostics.at(0).message,
            "thread 31 reads s[32], which thread 32 of another warp writes on line 2, with no barrier between; "
            "put __syncthreads() after line 2 and before line 3");
  EXPECT_THAT(findingsIn("s[t] = in[t];\n__syncthreads();\nout[t] = s[63 - t];"), IsEmpty());
}

TEST(Race, IsNotClaimedAfterASpinWaitWithAFence) {
  const auto codesOf = [](const std::string& fence, const std::string& wait) {
    const Analysis analysis =
        kernelOf("__shared__ int flag; if (t == 0) flag = 0; __syncthreads();\nif (t == 0) { s[0] = in[0]; " + fence +
                 " atomicExch(&flag, 1); }\nif (t == 32) { " + wait + fence + " out[0] = s[0]; }");
    std::vector<DiagnosticCode> codes;
    for (const Diagnostic& each : analysis.written.report.diagnostics) {
      if (each.code != DiagnosticCode::Assumed) codes.push_back(each.code);
    }
    return codes;
  };
  const std::string fence = "__threadfence_block();";
  for (const char* wait :
       {"while (atomicAdd(&flag, 0) == 0) {}", "while (*(volatile int*)&flag != 1) __nanosleep(20);",
        "int seen; do seen = atomicOr(&flag, 0); while (!seen);", "for (;;) if (atomicCAS(&flag, 1, 2) == 1) break;"})
    EXPECT_THAT(codesOf(fence, wait), ElementsAre(DiagnosticCode::RacesUnchecked)) << wait;
  EXPECT_THAT(codesOf("", "while (atomicAdd(&flag, 0) == 0) {}"), ElementsAre(DiagnosticCode::Race));
  EXPECT_THAT(codesOf(fence, "atomicAdd(&flag, 0);"), ElementsAre(DiagnosticCode::Race));
}

TEST(Race, IsFoundWhicheverWarpWrites) {
  EXPECT_THAT(findingsIn("if (t == 0) s[0] = in[0];\nif (t == 63) out[0] = s[0];"), ElementsAre("race 3"));
  EXPECT_THAT(findingsIn("if (t == 63) s[0] = in[0];\nif (t == 0) out[0] = s[0];"), ElementsAre("race 3"));
}

TEST(Race, ALoopWithoutItsSecondBarrierOverwritesWhatIsStillRead) {
  const std::string loop =
      "for (int i = 0; i < 4; ++i) {\ns[t] = in[64 * i + t];\n__syncthreads();\nout[t] += s[63 - t];\n}";
  EXPECT_THAT(findingsIn(loop), ElementsAre("race 3"));
  EXPECT_THAT(messageOn(loop), HasSubstr("put __syncthreads() after line 5, before the loop's next round"));
}

TEST(Race, AnUpdateInPlaceNeedsAVariable) {
  const std::string shift = "s[t] = in[t];\n__syncthreads();\nif (t > 0) s[t] += s[t - 1];";
  EXPECT_THAT(findingsIn(shift), ElementsAre("race 4"));
  EXPECT_THAT(messageOn(shift), HasSubstr("read into a variable, call __syncthreads(), and write after that"));
}

TEST(Race, TwoWarpsWritingOneElementNeedMoreThanABarrier) {
  EXPECT_THAT(messageOn("s[t % 32] = in[t];"), HasSubstr("let only one thread write it, or use an atomic"));
}

TEST(Race, TheAccessesOfOneMacroAreNotOneAccess) {
  EXPECT_THAT(messageOn("#define SWAP s[t] = in[t]; out[t] = s[63 - t]\nSWAP;"),
              HasSubstr("every thread of the block"));
  EXPECT_THAT(messageOn("#define FOLD if (t < 40) s[t] += s[t + 24]\nFOLD;"), HasSubstr("read into a variable"));
}

TEST(Race, ALostUpdateNeedsAnAtomic) {
  EXPECT_THAT(messageOn("if (t == 0) s[0] = 0;\n__syncthreads();\ns[0] += in[t];"), HasSubstr("use an atomic"));
}

TEST(Race, TwoStatementsOnOneLineAreNoUpdateInPlace) {
  EXPECT_THAT(messageOn("for (int i = 0; i < 2; ++i) { s[t] = in[64 * i + t]; __syncthreads(); out[t] += s[63 - t]; }"),
              HasSubstr("before the loop's next round"));
}

TEST(Race, NamesThreadsAsTheBlockIsShaped) {
  EXPECT_THAT(messageOn("s[threadIdx.y * 16 + t] = in[t];\nout[t] = s[t * 16 + threadIdx.y];", "16, 16"),
              HasSubstr("thread (2, 0) reads s[32], which thread (0, 2)"));
}

TEST(Race, WritingTheSameValueIsNone) {
  EXPECT_THAT(findingsIn("s[0] = 7;\nout[t] = s[0];"), IsEmpty());
  EXPECT_THAT(findingsIn("if (t == 0) s[0] = 0;\n__syncthreads();\nif (t % 5 == 0) s[0] = 1;"), IsEmpty());
}

TEST(Race, NeighbouringBytesOfOneWordAreNone) {
  EXPECT_THAT(findingsIn("((char*)s)[t % 32 * 2 + t / 32] = in[t];"), IsEmpty());
  EXPECT_THAT(findingsIn("((char*)s)[t] = in[t];\nif (t == 40) out[0] = s[0];"), ElementsAre("race 3"));
}

TEST(Race, AtomicsRaceOnlyWithPlainAccesses) {
  const std::string cleared = "if (t == 0) s[0] = 0;\n__syncthreads();\natomicAdd(s, in[t]);\n";
  EXPECT_THAT(findingsIn(cleared + "atomicMax(s, t);"), IsEmpty());
  EXPECT_THAT(findingsIn(cleared + "if (t == 0) out[0] = s[0];"), ElementsAre("race 5"));
  EXPECT_THAT(findingsIn("if (t == 0) s[0] = 0;\natomicAdd(s, in[t]);"), ElementsAre("race 3"));
}

TEST(Race, TheReadThatBeginsACompareAndSwapIsNone) {
  EXPECT_THAT(findingsIn("if (t == 0) s[0] = in[0];\n__syncthreads();\nint old = s[0];\natomicCAS(s, old, old * t);"),
              IsEmpty());
}

TEST(Race, AnAssumedAccessProvesNone) { EXPECT_EQ(kernelOf("if (in[t] > 0) s[0] = t;").outcome(), Outcome::Done); }

std::vector<int> raceLinesIn(const std::string& body) {
  std::vector<int> lines;
  const Analysis analysis = kernelOf(body);
  for (const Diagnostic& each : analysis.written.report.diagnostics) {
    if (each.severity == Severity::Error || each.code == DiagnosticCode::WarpRace) lines.push_back(each.location.line);
  }
  return lines;
}

TEST(Race, AGuardThatIsTheSameForTheBlockHidesNone) {
  const Analysis analysis = test::analysisOf(test::contentsOf(test::dataPath("hazards/guard_hides_race.cu")));
  EXPECT_THAT(test::findingsOf(analysis), ElementsAre("assumed 6", "race 8"));
  const std::string exchange = "s[t] = in[t];\nout[t] = s[t ^ 32];";
  for (const std::string opening : {"if (blockIdx.x < in[0]) {", "if (in[0] == 0 || in[1] < 2) return; {",
                                    "if (in[0] > 0) {} else {", "for (int k = in[0]; k < in[1]; k += 64) {"}) {
    EXPECT_THAT(raceLinesIn(opening + exchange + "\n__syncthreads(); }"), ElementsAre(3)) << opening;
  }
  EXPECT_THAT(raceLinesIn("s[t] = in[t];\nif (in[0] > 0) out[t] = s[t ^ 32];"), ElementsAre(3));
}

TEST(Race, AValueThatTheWholeBlockChoosesIsTheSameForTheBlock) {
  const std::string rest = "if (n == 0) return;\ns[t] = in[t];\nout[t] = s[t ^ 32];";
  EXPECT_THAT(raceLinesIn("int n = in[0]; if (n > 64) n = 64;" + rest), ElementsAre(4));
  EXPECT_THAT(raceLinesIn("int n = t; if (in[0]) n = 64;" + rest), IsEmpty());
  EXPECT_THAT(raceLinesIn("int n = 1; if (in[0]) n = t; else n = 2;" + rest), IsEmpty());
  EXPECT_THAT(raceLinesIn("int n = 1; if (in[t]) n = 2;" + rest), IsEmpty());
}

TEST(Race, AGuardThatMayDifferBetweenThreadsProvesNone) {
  for (const std::string guard : {"t >= in[0]", "in[t] == 0", "in[0] == 0 || in[t] == 0"})
    EXPECT_THAT(raceLinesIn("if (" + guard + ") return;\ns[t] = in[t];\nout[t] = s[t ^ 32];"), IsEmpty()) << guard;
}

TEST(Race, AnUnknownBoundHidesNoneBetweenRounds) {
  const std::string round = "\ns[t] = in[t];\n__syncthreads();\nout[t] += s[63 - t];\n";
  for (const auto& [opening, closing] : {std::pair{"for (int k = 0; k < in[0]; ++k) {", "}"},
                                         {"int k = 0; do {", "} while (++k < in[0]);"},
                                         {"for (int k = 0;; ++k) { if (k >= in[0]) break;", "}"}}) {
    EXPECT_THAT(raceLinesIn(opening + round + closing), ElementsAre(3)) << opening;
    EXPECT_THAT(raceLinesIn(opening + round + "__syncthreads();" + closing), IsEmpty()) << opening;
  }
  const Analysis analysis = kernelOf("for (int k = 0; k < in[0]; ++k) {" + round + "}");
  EXPECT_EQ(analysis.written.report.totals[OpGroup::Store].requests, 2) << "the loop still counts as one round";
}

TEST(Race, TwoBuffersNeedOnlyOneBarrierWhateverTheBound) {
  EXPECT_THAT(raceLinesIn("for (int k = 0; k < in[0]; ++k) { s[k % 2 * 64 + t] = in[t]; __syncthreads();"
                          "out[t] += s[k % 2 * 64 + 63 - t]; }"),
              IsEmpty());
}

TEST(Race, WaysThatMayExcludeEachOtherProveNone) {
  for (const std::string body :
       {"if (in[0]) s[t] = in[t]; else s[63 - t] = in[t];", "if (in[0]) s[t] = in[t]; if (!in[0]) out[t] = s[63 - t];",
        "if (in[0]) { s[t] = in[t]; return; } out[t] = s[63 - t];",
        "for (int k = 0; k < in[0]; ++k) { __syncthreads(); if (k + 1 < in[0]) s[t] = in[t]; } out[t] = s[63 - t];",
        "for (int k = 0;; ++k) { __syncthreads(); if (k == in[0]) break; s[t] = in[t]; } out[t] = s[63 - t];"}) {
    EXPECT_THAT(raceLinesIn(body), IsEmpty()) << body;
  }
}

TEST(Race, WritingTheSameValueIsNoneBehindAGuardEither) {
  EXPECT_THAT(raceLinesIn("if (in[0]) return;\ns[t % 32] = t % 32;\nif (t == 0) s[99] = 1;\nif (t == 40) s[99] = 1;"),
              IsEmpty());
}

TEST(Race, AnIndexExpressionHasNone) {
  EXPECT_THAT(test::findingsOf(test::analysisOf("lane", {{"op", "store"}, {"block", "256"}})), IsEmpty());
}

TEST(WarpRace, IsAWarningFromVoltaAndNothingBefore) {
  const std::string body = "s[t] = in[t];\nout[t] = s[31 - t];";
  const Analysis volta = kernelOf(body, "32", "sm_70");
  EXPECT_THAT(test::findingsOf(volta), ElementsAre("warp-race 3"));
  EXPECT_THAT(volta.written.report.diagnostics.at(0).message,
              HasSubstr("put __syncwarp() after line 2 and before line 3"));
  EXPECT_EQ(volta.outcome(), Outcome::Done);
  EXPECT_THAT(test::findingsOf(kernelOf(body, "32", "sm_61")), IsEmpty());
}

TEST(WarpRace, SyncwarpOrdersAWarpButNotTheBlock) {
  EXPECT_THAT(findingsIn("s[t] = in[t];\n__syncwarp();\nout[t] = s[t ^ 1];"), IsEmpty());
  EXPECT_THAT(findingsIn("s[t] = in[t];\n__syncwarp();\nout[t] = s[t ^ 32];"), ElementsAre("race 4"));
}

TEST(WarpRace, AThreadsOwnElementsAndLanesMeetingInOneStoreAreNone) {
  EXPECT_THAT(findingsIn("s[t] = in[t];\ns[t] += 1;\nout[t] = s[t];"), IsEmpty());
  EXPECT_THAT(findingsIn("s[t / 32] = __shfl_sync(~0u, in[t], 0);"), IsEmpty());
}

// The next four were run under compute-sanitizer's racecheck on an H100, which finds the same but where noted.
TEST(WarpRace, AMaskedSyncwarpOrdersOnlyItsLanes) {
  const std::string halves = "s[t] = in[t];\n__syncwarp(t < 16 ? 0xffff : 0xffff0000);\n";
  EXPECT_THAT(findingsIn(halves + "out[t] = s[t ^ 8];", "32"), IsEmpty());
  EXPECT_THAT(findingsIn(halves + "out[t] = s[t ^ 16];", "32"), ElementsAre("warp-race 4"));
  EXPECT_THAT(messageOn(halves + "out[t] = s[t ^ 16];", "32"), HasSubstr("a sync holds only the lanes that it names"));
}

TEST(WarpRace, ATilesSyncOrdersOnlyThatTile) {
  const std::string tiles =
      "auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());\n"
      "s[t] = in[t];\ntile.sync();\n";
  EXPECT_THAT(findingsIn(tiles + "out[t] = s[t ^ 4];", "32"), IsEmpty());
  EXPECT_THAT(findingsIn(tiles + "out[t] = s[t ^ 8];", "32"), ElementsAre("warp-race 5"));
}

TEST(WarpRace, OrderPassesAlongAChainOfSyncs) {
  const auto findingsWith = [](const std::string& syncs) {
    return findingsIn("if (t == 0) s[0] = in[0];\n" + syncs + "\nif (t == 2) out[0] = s[0];", "32");
  };
  const std::string first = "if (t < 2) __syncwarp(3);";
  const std::string second = "if (t == 1 || t == 2) __syncwarp(6);";
  // racecheck follows no chain, and warns of both.
  EXPECT_THAT(findingsWith(first + second), IsEmpty());
  EXPECT_THAT(findingsWith(second + first), ElementsAre("warp-race 4"));
}

TEST(WarpRace, AShuffleOrVoteOrdersNoWrite) {
  EXPECT_THAT(findingsIn("s[t] = in[t];\nint x = __shfl_xor_sync(~0u, t, 1);\nout[t] = s[t ^ 1] + x;", "32"),
              ElementsAre("warp-race 4"));
  EXPECT_THAT(findingsIn("s[t] = in[t];\nint x = __ballot_sync(~0u, t & 1);\nout[t] = s[t ^ 1] + x;", "32"),
              ElementsAre("warp-race 4"));
}

// racecheck warns of this too, but no lane can store before all have their values.
TEST(WarpRace, WhatWasReadForAShuffleMayBeOverwritten) {
  EXPECT_THAT(findingsIn("s[t] = in[t];\n__syncwarp();\nint x = __shfl_xor_sync(~0u, s[t ^ 1], 2);\ns[t] = x;", "32"),
              IsEmpty());
}

TEST(WarpRace, ALaterReadDoesNotUndoTheOrderOfAnEarlierOne) {
  EXPECT_THAT(
      findingsIn("if (t == 0) s[0] = in[0];\n__syncthreads();\nif (t < 16) { out[t] = s[0]; __syncwarp(0xffff); }\n"
                 "if (t == 0) s[0] += 1;"),
      IsEmpty());
}

TEST(WarpRace, TheArmsOfABranchMayEachCallSyncwarp) {
  EXPECT_THAT(
      findingsIn("if (t < 16) { s[t] = in[t]; __syncwarp(); }\nelse { __syncwarp(); out[t] = s[t - 16]; }", "32"),
      IsEmpty());
}

TEST(Uninitialized, IsANoteWithTheThreadAndTheElement) {
  const std::string body = "s[t] = in[t];\n__syncthreads();\nout[t] = s[t + 1];";
  EXPECT_THAT(findingsIn(body), ElementsAre("uninitialized 4"));
  EXPECT_EQ(messageOn(body), "thread 63 reads s[64], which nothing has written");
  EXPECT_EQ(kernelOf(body).outcome(), Outcome::Done);
}

TEST(Uninitialized, CoversSumsAndCountersThatWereNotCleared) {
  EXPECT_THAT(findingsIn("s[t] += in[t];"), ElementsAre("uninitialized 2"));
  EXPECT_THAT(findingsIn("atomicAdd(&s[t % 4], 1);"), ElementsAre("uninitialized 2"));
}

TEST(Uninitialized, NeedsAStoreToThatArrayAndAllItsAddresses) {
  EXPECT_THAT(findingsIn("out[t] = s[t];"), IsEmpty());
  EXPECT_THAT(findingsIn("s[in[t]] = 1;\n__syncthreads();\nout[t] = s[t];"), ElementsAre("unknown-value 2"));
}

}  // namespace
}  // namespace bankscope
