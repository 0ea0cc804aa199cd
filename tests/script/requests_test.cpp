#include <gmock/gmock.h>

#include "script/run_helpers.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Requests, WidthsFollowAlignment) {
  const Trace trace = run(R"(
    struct Pair { float a, b; };
    struct alignas(8) Joined { float a, b; };
    __shared__ float3 a[32]; __shared__ float4 b[32]; __shared__ Pair c[32]; __shared__ Joined d[32]; __shared__ half2 e[32];
    a[lane]; b[lane]; c[lane]; d[lane]; e[lane].x += e[0].y;)")
                          .trace;
  EXPECT_THAT(sitesOf(trace),
              ElementsAre("load 4 a[lane] x3", "load 16 b[lane] x1", "load 4 c[lane] x2", "load 8 d[lane] x1",
                          "load 2 e[lane].x x1", "store 2 e[lane].x x1", "load 2 e[0].y x1"));
}

// The sizes and alignments are those that nvcc 13.0 gives.
TEST(Requests, LibraryTypesAreAlignedAsInTheirHeaders) {
  const std::vector<std::tuple<std::string, int, int>> types{{"std::complex<float>", 8, 4},
                                                             {"std::complex<double>", 16, 8},
                                                             {"cuda::std::complex<float>", 8, 8},
                                                             {"thrust::complex<double>", 16, 16},
                                                             {"long4_16a", 32, 16},
                                                             {"ulonglong4_32a", 32, 32},
                                                             {"double4_32a", 32, 32},
                                                             {"__nv_fp8x4_e8m0", 4, 4},
                                                             {"__nv_fp4x4_e2m1", 2, 2}};
  for (const auto& [name, size, alignment] : types) {
    EXPECT_EQ(lastIndices("using T = " + name + "; s[sizeof(T) * 100 + alignof(T)];").at(0), size * 100 + alignment)
        << name;
  }
  EXPECT_EQ(lastIndices("s[make_ulong4_32a(1, 2, 3, 4).z];").at(0), 3);
}

TEST(Requests, CommentsInPtxAreSkipped) {
  const Trace trace = run(R"(
    __shared__ int s[32]; unsigned a = __cvta_generic_to_shared(s + lane);
    asm volatile("/* a; b */ st.shared.u32 [%0], /* what */ 1; // st.shared.u8 [%0], 1;\n"
                 "L1:st.shared::cta.u16 [%0], 1; /* st.shared.u8 [%0], 1; */ //" :: "r"(a));)")
                          .trace;
  EXPECT_THAT(sitesOf(trace), ElementsAre(testing::StartsWith("store 4"), testing::StartsWith("store 2")));
  EXPECT_TRUE(trace.complete);
  EXPECT_FALSE(run(R"(__shared__ int s[1]; s[0]; asm(".pragma \"enable_smem_spilling\";");)").trace.complete);
}

TEST(Requests, AtomicsTakeTheirInstructions) {
  const Trace trace = run(R"(
    __shared__ int n[32]; __shared__ float f[32];
    atomicAdd(&n[0], 1); int old = atomicAdd(&n[1], 1); atomicCAS(n, 0, 1); atomicAdd(f, 1.0f);)")
                          .trace;
  EXPECT_THAT(sitesOf(trace), ElementsAre("atomic.inc 4 atomicAdd(&n[0], 1) x1", "atomic 4 atomicAdd(&n[1], 1) x1",
                                          "atomic.cas 4 atomicCAS(n, 0, 1) x1", "load 4 atomicAdd(f, 1.0f) x1",
                                          "atomic.cas 4 atomicAdd(f, 1.0f) x1"));
  EXPECT_FALSE(trace.sites[2].estimate);
  EXPECT_TRUE(trace.sites[3].estimate);
}

TEST(Requests, PredicatedCopyAndMatrixLanes) {
  const Trace trace = run(R"(
    __shared__ uint4 t[32];
    unsigned a = __cvta_generic_to_shared(t + lane), r;
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p cp.async.cg.shared.global [%1], [%2], %3; }" :: "r"(lane < 4), "r"(a), "l"(in), "n"(16));
    asm volatile("cp.async.wait_group 0;");
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];" : "=r"(r) : "r"(a));)")
                          .trace;
  ASSERT_EQ(trace.requests.size(), 2U);
  EXPECT_EQ(trace.patternOf(0).op, Op::CpAsync);
  EXPECT_EQ(trace.patternOf(0).active, 0xFU);
  EXPECT_EQ(trace.patternOf(1).op, Op::LdmatrixX1);
  EXPECT_EQ(trace.patternOf(1).active, 0xFFU);
  EXPECT_TRUE(trace.complete);
}

TEST(Requests, LanesMayChooseBetweenSharedAndGlobalMemory) {
  const Trace trace =
      run("__global__ void k(int* g) { __shared__ int s[32]; int* p = lane < 8 ? s : g; p[lane] = 0; }").trace;
  ASSERT_EQ(trace.requests.size(), 1U);
  EXPECT_EQ(trace.patternOf(0).active, 0xFFU);
}

TEST(Requests, CarvesTheDynamicAllocation) {
  const Trace trace = run(R"(
    extern __shared__ char pool[];
    __shared__ int count;
    float* a = (float*)pool; double* b = (double*)(a + 32);
    a[lane] = 0; b[lane] = 0; count = 0;)")
                          .trace;
  ASSERT_EQ(trace.arrays.size(), 3U);
  EXPECT_EQ(trace.arrays[1].name, "a");
  EXPECT_THAT(trace.arrays[1].extents, ElementsAre(32));
  EXPECT_EQ(trace.arrays[2].base, 128U);
  EXPECT_EQ(trace.arrays[0].base, 384U);
  EXPECT_EQ(trace.patternOf(2).address[0], 384U);
  EXPECT_EQ(trace.launch.dynamicBytes, 384U);
  EXPECT_EQ(trace.launch.staticBytes, 16U);
}

/// The sizes are those that `nvcc -arch=sm_90 -Xptxas -v` 13.0 prints.
TEST(Requests, StaticBytesAreCountedAsNvccCountsThem) {
  const auto staticBytesOf = [](const std::string& others) {
    return run("__shared__ char c[3]; c[0]; " + others).trace.launch.staticBytes;
  };
  EXPECT_EQ(staticBytesOf("__shared__ int e[5]; __shared__ char f[5];"), 29U);
  EXPECT_EQ(staticBytesOf("extern __shared__ float d[]; d[0];"), 16U);
  EXPECT_EQ(staticBytesOf("extern __shared__ __align__(128) float d[]; d[0];"), 128U);
}

TEST(Requests, WarpBarriersNameTheirLanes) {
  const auto barriersOf = [](const std::string& code) {
    const Trace trace = run("#pragma bankscope block(64)\n__shared__ int s[1]; s[0]; " + code + " s[0];").trace;
    EXPECT_EQ(trace.requests.back().warpInterval, trace.warpBarriers.at(1).size());
    return trace.warpBarriers.at(1);
  };
  EXPECT_THAT(barriersOf("__syncwarp(); __syncwarp();"), ElementsAre(WarpBarrier{allLanes}));
  EXPECT_THAT(barriersOf("if (lane < 16) __syncwarp(0xFFFF);"), ElementsAre(WarpBarrier{0xFFFF}));
  EXPECT_THAT(barriersOf("if (lane < 4) __shfl_down_sync(__activemask(), lane, 1);"),
              ElementsAre(WarpBarrier{0xF, false}));
  EXPECT_THAT(barriersOf("cg::tiled_partition<16>(cg::this_thread_block()).sync();"),
              ElementsAre(WarpBarrier{0xFFFF}, WarpBarrier{0xFFFF0000}));
  EXPECT_THAT(barriersOf("cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), 1, cg::plus<int>());"),
              ElementsAre(WarpBarrier{allLanes, false}));
  EXPECT_THAT(barriersOf(R"cu(if (lane < 8) asm("bar.warp.sync 0xff;");)cu"), ElementsAre(WarpBarrier{0xFF}));
  EXPECT_THAT(barriersOf("if (warp == 0) __syncwarp();"), ElementsAre());
}

TEST(Requests, RequestsCarryLoopValuesAndIntervals) {
  const Trace trace = run("#pragma bankscope block(32, 2)\n__shared__ int s[4][32];\nfor (int y = ty; y < 4; y += 2) { "
                          "s[y][tx] = 0; __syncthreads(); }")
                          .trace;
  ASSERT_EQ(trace.requests.size(), 4U);
  EXPECT_EQ(loopValuesOf(trace, 1), "y = 1");
  EXPECT_EQ(loopValuesOf(trace, 2), "y = 2");
  EXPECT_EQ(trace.requests[2].warp, 0);
  EXPECT_EQ(trace.requests[2].interval, 1U);
}

TEST(Requests, SitesInMacrosStandAtTheirUse) {
  const Trace trace = run("#define AT(i) s[(i) * 2]\n__shared__ int s[64];\n  AT(lane) = 1;").trace;
  EXPECT_THAT(sitesOf(trace), ElementsAre("store 4 AT(lane) x1"));
  EXPECT_EQ(startOf(trace.sites[0].location), (LineColumn{3, 3}));
}

TEST(Requests, EachWarpIsCountedWithItsOwnArray) {
  const Trace trace = run("#pragma bankscope block(64)\n__shared__ int a[32], b[32]; (warp == 0 ? a : b)[lane];").trace;
  ASSERT_EQ(trace.requests.size(), 2U);
  EXPECT_EQ(trace.arrays[trace.siteOf(0).array.value()].name, "a");
  EXPECT_EQ(trace.arrays[trace.siteOf(1).array.value()].name, "b");
  EXPECT_TRUE(trace.complete);
}

TEST(Requests, OneThatSpansTwoVariablesRestsOnTheirPlaces) {
  const Trace trace = run("__shared__ int a[32], b[32]; (lane < 16 ? a : b)[lane];").trace;
  EXPECT_THAT(sitesOf(trace), ElementsAre("load 4 (lane < 16 ? a : b)[lane] x1 assumed"));
  EXPECT_THAT(messagesOf(trace), HasSubstr("reaches both 'a' and 'b'"));
  EXPECT_TRUE(run("extern __shared__ int a[]; int* b = a + 32; (lane < 16 ? a : b)[lane];").trace.complete);
}

TEST(Requests, AResultThatIsCastAwayIsDropped) {
  EXPECT_THAT(sitesOf(run("__shared__ int n; (void)atomicAdd(&n, 1);").trace),
              ElementsAre("atomic.inc 4 atomicAdd(&n, 1) x1"));
}

TEST(Requests, AnAliasOfAReferenceIsOne) {
  const Trace trace = run(R"(
    template <class T> struct Row { using reference = T&; T d[32]; reference operator[](int i) { return d[i]; } };
    __shared__ Row<float> a; a[lane] = 0;)")
                          .trace;
  EXPECT_THAT(sitesOf(trace), ElementsAre("store 4 a[lane] x1"));
}

TEST(Requests, AStructMovesAsItsOwnFunctionsSay) {
  const Trace trace = run(R"(
    namespace m {
    struct alignas(8) C { float re, im; C() {} C(const C& o) : re(o.re), im(o.im) {} };
    void operator+=(C& c, float x) { c.re += x; }
    }
    __shared__ m::C a[32]; m::C first = a[lane], second(a[lane]); a[lane] += 1.0f;)")
                          .trace;
  EXPECT_THAT(sitesOf(trace), ElementsAre("load 4 o.re x2", "load 4 o.im x2", "load 4 c.re x1", "store 4 c.re x1"));
}

TEST(Requests, TheScriptsOverloadsStandBesideThoseOfCuda) {
  const Trace trace = run(R"(
    float atomicMax(float* p, float x) { return atomicCAS((int*)p, 0, 1); }
    double __shfl_down(double x, unsigned by) { return __shfl_down((int)x, by); }
    __shared__ int top; atomicMax(&top, (int)__shfl_down(1.0, 1));)")
                          .trace;
  ASSERT_EQ(trace.requests.size(), 1U);
  EXPECT_EQ(trace.patternOf(0).op, Op::Atomic);
}

TEST(Requests, APackedStructMovesByItsAlignmentAndItsWideMembersAreNotGuessed) {
  const Trace trace =
      run("#pragma pack(2)\nstruct P { char c; int i; };\n__shared__ P a[32]; a[lane]; a[lane].c; a[lane].i;").trace;
  EXPECT_THAT(sitesOf(trace), ElementsAre("load 2 a[lane] x3", "load 1 a[lane].c x1", "load 4 a[lane].i x0 unknown"));
  EXPECT_THAT(problemsOf(trace), ElementsAre("note unknown-value"));
}

TEST(Requests, TheFirstRoundOfADoIsNotPeeledOff) {
  const ScriptRun result = run("__shared__ int s[64]; int step = 1; do s[step]; while ((step *= 2) < blockDim.x);");
  EXPECT_THAT(problemsOf(result.trace), IsEmpty());
  EXPECT_NE(result.facts.requests.at(0).base, 0U);
}

}  // namespace
}  // namespace bankscope::test
