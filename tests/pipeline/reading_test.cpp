#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/files.h"
#include "support/scripts.h"

// Each file in tests/data/reading says at its top what is right.

namespace bankscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Analysis analysisOfFile(const std::string& name) {
  const std::filesystem::path path = test::dataPath("reading/" + name + ".cu");
  return analyze({path.string(), test::contentsOf(path)}, {.settings = {{"block", name == "grid_rank" ? "64" : "32"}},
                                                           .includeFolders = {test::dataPath("reading/inc")}});
}

std::int64_t wavefrontsOf(const Reading& reading, OpGroup group) { return reading.report.totals[group].wavefronts; }

TEST(Reading, GivesTheRightCount) {
  const std::vector<std::tuple<std::string, OpGroup, int>> files{
      {"angle_include", OpGroup::Store, 32},    {"atomic_not_combined", OpGroup::Atomic, 32},
      {"atomic_on_turing", OpGroup::Atomic, 8}, {"complex_alignment", OpGroup::Store, 1},
      {"feature_macro", OpGroup::Store, 32},    {"grid_rank", OpGroup::Store, 2},
      {"has_include", OpGroup::Store, 1},       {"if_and", OpGroup::Store, 32},
      {"ptx_comment", OpGroup::Store, 33},      {"variadic", OpGroup::Store, 1}};
  for (const auto& [name, group, wavefronts] : files) {
    const Analysis analysis = analysisOfFile(name);
    EXPECT_TRUE(analysis.written.report.complete) << name;
    EXPECT_EQ(analysis.outcome(), Outcome::Done) << name;
    EXPECT_EQ(wavefrontsOf(analysis.written, group), wavefronts) << name;
    EXPECT_EQ(wavefrontsOf(analysis.compiled, group), wavefronts) << name;
  }
}

TEST(Reading, SaysWhyItIsNotComplete) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"cub_private_storage", "shared memory of its own"},
      {"if_after_missing_header", "'USE_PAD' is taken as not defined"},
      {"include_missing", "\"gone.h\" was not read"},
      {"outside_reference", "'rem', which 'divmod' may"},
      {"pointer_table", "'b[c][t * 32]' is not analysed"},
      {"texture", "depends on 'tex2D<"}};
  for (const auto& [name, words] : files) {
    const Analysis analysis = analysisOfFile(name);
    EXPECT_FALSE(analysis.written.report.complete) << name;
    EXPECT_EQ(analysis.outcome(), Outcome::Done) << name;
    EXPECT_THAT(analysis.written.report.diagnostics,
                testing::Contains(testing::Field(&Diagnostic::message, HasSubstr(words))))
        << name;
  }
}

TEST(Reading, NamesAnotherLanguage) {
  for (const auto& [name, language] :
       {std::pair("opencl", "this is OpenCL"), std::pair("other_language", "this is Python")}) {
    EXPECT_THAT(analysisOfFile(name).written.report.diagnostics,
                ElementsAre(testing::Field(&Diagnostic::message, HasSubstr(language))));
  }
}

TEST(Reading, ForgetsAnArgumentThatUnseenHostCodeMayChange) {
  const Analysis analysis = test::analysisOf(test::contentsOf(test::dataPath("launch/host_argument.cu")));
  EXPECT_THAT(test::findingsOf(analysis), ElementsAre("unknown-value 2"));
  EXPECT_FALSE(analysis.written.report.complete);
}

TEST(StaticBytes, AreThoseOfTheCompiledKernel) {
  const Analysis notRun = analysisOfFile("bytes_not_run");
  EXPECT_EQ(notRun.launch().staticBytes, 65'536U);
  EXPECT_THAT(test::findingsOf(notRun), ElementsAre("capacity 5"));
  const Analysis unused = analysisOfFile("bytes_unused");
  EXPECT_EQ(unused.launch().staticBytes, 32'768U);
  EXPECT_EQ(unused.outcome(), Outcome::Done);
}

// The expected values are those that `nvcc -Xptxas -v` prints.
TEST(StaticBytes, FollowWhatACompilerCanProve) {
  const std::vector<std::pair<std::string, std::uint64_t>> bodies{
      {"use<32>(o); if (n > 5) use<64>(o);", 384},
      {"use<32>(o); __shared__ float w[64]; w[threadIdx.x] = 1;", 128},
      {"__shared__ float a[32], b[64]; float* p = o[1] > 0 ? a : b; USE(p)", 384},
      {"use<32>(o); if (threadIdx.x > 40) use<64>(o);", 384},
      {"use<32>(o); for (int i = 5; i < n; ++i) use<64>(o);", 384},
      {"use<32>(o); if (blockIdx.x == 0) return; USE(outer)", 640},
      {"use<32>(o); use<32>(o); bool never = false; if (never) use<64>(o);", 128},
      {"use<32>(o); if (n > 5) { if constexpr (sizeof(int) == 2) use<64>(o); }", 128},
      {"__shared__ float a[32], b[64], c[128]; USE(a) switch (n) { case 7: USE(b) } o[1] = sizeof(c);", 384}};
  for (const auto& [body, bytes] : bodies) {
    const Analysis analysis = test::analysisOf(
        "#define USE(a) a[threadIdx.x] = o[0]; __syncthreads(); o[threadIdx.x] += a[31 - threadIdx.x];\n"
        "__shared__ float outer[128];\n"
        "template <int N> __device__ void use(float* o) { __shared__ float t[N]; USE(t) }\n"
        "__global__ void k(float* o, int n) { " +
            body + " }",
        {{"block", "32"}, {"arg", "n, 1"}});
    EXPECT_EQ(analysis.launch().staticBytes, bytes) << body;
  }
}

/// The atomic wavefronts of one warp in the machine code that nvcc 13.0 makes of a statement.
struct AtomicCase {
  const char* statement;
  int onTuring;
  int onHopper;
};

TEST(Atomics, CostWhatTheirMachineCodeDoes) {
  constexpr auto cases = std::to_array<AtomicCase>({
      {"atomicAdd(s, v);", 1, 1},
      {"atomicAdd(s + n, v);", 1, 1},
      {"out[t] = atomicSub(s, v);", 1, 1},
      {"atomicOr(s, v);", 1, 1},
      {"out[t] = atomicOr(s, v);", 32, 32},
      {"out[t] = atomicMax(s, n);", 32, 32},
      {"atomicExch(s, v);", 32, 32},
      {"atomicInc(s, 1000);", 32, 32},
      {"atomicDec(s, ~0u);", 32, 32},
      {"out[t] = atomicInc(s, ~0u);", 1, 1},
      {"if (t < 7) atomicAdd(s, v);", 7, 1},
      {"if (t < 7) out[t] = atomicAdd(s, v);", 7, 7},
      {"if (t < 7) out[t] = atomicAdd(s, n);", 1, 1},
      {"atomicAdd(s + t % 4, 1);", 8, 1},
      {"atomicSub(s + t % 4, -1);", 8, 1},
      {"atomicInc(s + t % 4, ~0u);", 8, 1},
      {"[](unsigned* p) { return atomicAdd(p, 1); }(s + t % 4);", 8, 1},
      {"out[t] = atomicAdd(s + t % 4, 1);", 8, 8},
      {R"(asm volatile("red.shared.add.u32 [%0], 1;" :: "r"(a + t % 4 * 4));)", 8, 1},
      {R"(asm volatile("red.shared.add.s32 [%0], 1;" :: "r"(a + t % 4 * 4));)", 8, 8},
      {R"(asm volatile("red.shared.inc.u32 [%0], 0xffffffff;" :: "r"(a + t % 4 * 4));)", 8, 1},
      {R"(asm volatile("red.shared.max.u32 [%0], %1;" :: "r"(a), "r"(v));)", 1, 1},
      {R"(asm volatile("red.shared.add.f32 [%0], %1;" :: "r"(a + t * 4), "f"(1.f));)", 2, 2},
  });
  for (const AtomicCase& each : cases) {
    const std::string text = fmt::format(
        "__global__ void k(unsigned* out, int n) {{ __shared__ unsigned s[32]; int t = threadIdx.x; s[t] = 0;\n"
        "unsigned v = out[t], a = __cvta_generic_to_shared(s); __syncthreads();\n{}\n__syncthreads(); out[t + 32] = "
        "s[t]; }}",
        each.statement);
    for (const auto& [gpu, wavefronts] : {std::pair("sm_75", each.onTuring), std::pair("sm_90", each.onHopper)}) {
      const Analysis analysis = test::analysisOf(text, {{"block", "32"}, {"arg", "n, 3"}, {"arch", gpu}});
      EXPECT_EQ(wavefrontsOf(analysis.compiled, OpGroup::Atomic), wavefronts) << each.statement << " on " << gpu;
    }
  }
}

TEST(Atomics, OnFloatsBeginWithALoadThatIsNoRace) {
  const Analysis analysis = test::analysisOf(
      "__shared__ float s[64]; if (tid < 64) s[tid] = 0; __syncthreads(); atomicAdd(&s[lane * 2], 1.f);",
      {{"block", "64"}});
  EXPECT_THAT(test::findingsOf(analysis), testing::IsEmpty());
  for (const Reading* reading : {&analysis.written, &analysis.compiled}) {
    EXPECT_EQ(wavefrontsOf(*reading, OpGroup::Load), 2 * 2);
    EXPECT_EQ(wavefrontsOf(*reading, OpGroup::Atomic), 2 * 2 * 2);
  }
}

}  // namespace
}  // namespace bankscope
