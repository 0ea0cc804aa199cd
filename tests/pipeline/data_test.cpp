// Data in global memory, as the source reader sees it. tests/toolchain/data_test.cpp holds machine code to the same.

#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/files.h"
#include "support/scripts.h"

namespace bankscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The body begins on line 2.
Analysis withData(const std::string& body, const std::vector<std::string>& data, const std::string& block = "32") {
  std::vector<Setting> settings{{"block", block}};
  for (const std::string& each : data) settings.push_back({"data", each});
  return test::analysisOf(
      "__global__ void k(const int* in, int* out, const unsigned char* bytes) { __shared__ int s[4096]; "
      "int t = threadIdx.x;\n" +
          body + "\n}",
      settings);
}

/// The elements of `s` that the last request goes to.
std::vector<int> lastIndices(const Analysis& analysis) {
  EXPECT_TRUE(analysis.written.report.complete) << testing::PrintToString(test::findingsOf(analysis));
  std::vector<int> indices;
  const Request& last = analysis.written.trace.patterns.at(
      analysis.written.trace.requests.at(analysis.written.trace.requests.size() - 1).pattern);
  for (const int lane : LanesOf(last.active)) indices.push_back(static_cast<int>(last.address[lane] / 4));
  return indices;
}

std::vector<int> each(const std::function<std::int64_t(std::int64_t)>& valueOf) {
  std::vector<int> values(warpLanes);
  for (int lane = 0; lane < warpLanes; ++lane) values[lane] = static_cast<int>(valueOf(lane));
  return values;
}

std::string allMessages(const Analysis& analysis) {
  std::string messages;
  for (const Diagnostic& diagnostic : analysis.written.report.diagnostics) messages += diagnostic.message + '\n';
  return messages;
}

TEST(Formula, GivesWhatTheHostCompilerDoes) {
  const auto indicesOf = [](const char* formula) {
    return lastIndices(withData("s[in[t]] = 0;", {std::string("in, ") + formula}));
  };
#define EXPECT_FORMULA(...) EXPECT_EQ(indicesOf(#__VA_ARGS__), each([](std::int64_t i) { return __VA_ARGS__; }))
  using std::abs, std::max, std::min, std::sin;
  EXPECT_FORMULA(i * 7 % 256);
  EXPECT_FORMULA(i * 2654435761U >> 13 & 1023);
  EXPECT_FORMULA((unsigned char)(i * 37) + (short)(i << 11) / 1024 + 32);
  EXPECT_FORMULA(i % 3 == 0 || i > 20 ? -i + 40 : ~i & 15);
  EXPECT_FORMULA(i != 0 && 64 / i > 4);
  EXPECT_FORMULA(abs(i - 9) + min(i, 5L) * max(i - 30, 0L));
  EXPECT_FORMULA(int(100 + 90 * sin(i / 5.0)));
#undef EXPECT_FORMULA
  EXPECT_EQ(indicesOf("{3, 5, 8}[i % 3]"), each([](std::int64_t i) { return std::array{3, 5, 8}[i % 3]; }));
}

TEST(Formula, IsConvertedToTheElementAndReadAsBytes) {
  EXPECT_EQ(lastIndices(withData("s[bytes[t]] = 0;", {"bytes, i * 9"})),
            each([](std::int64_t i) { return i * 9 % 256; }));
  EXPECT_EQ(lastIndices(withData("s[((const unsigned*)bytes)[t] >> 24] = 0;", {"bytes, i"})),
            each([](std::int64_t i) { return 4 * i + 3; }));
  EXPECT_EQ(lastIndices(withData("s[((const uchar4*)bytes)[t].y] = 0;", {"2, uint16_t, i << 8"})),
            each([](std::int64_t i) { return 2 * i; }));
  EXPECT_EQ(lastIndices(withData("s[in[(1LL << 33) + t]] = 0;", {"*, i % 100"})),
            each([](std::int64_t i) { return ((1LL << 33) + i) % 100; }));
}

TEST(Formula, RandomValuesFillTheirRangeAndFollowTheSeed) {
  const auto drawn = [](const std::string& seed) {
    return lastIndices(
        test::analysisOf("__shared__ int s[64]; s[in[lane]] = 0;", {{"data", "in, random(3, 6)"}, {"seed", seed}}));
  };
  const std::vector<int> first = drawn("1");
  EXPECT_THAT(std::set(first.begin(), first.end()), ElementsAre(3, 4, 5, 6));
  EXPECT_NE(first, drawn("2"));
  EXPECT_NE(lastIndices(withData("s[in[t]] = 0;", {"*, random(0, 99)"})),
            lastIndices(withData("s[out[t]] = 0;", {"*, random(0, 99)"})));
}

// These come from a separate calculation of the method that docs/data.md states.
TEST(Formula, RandomValuesNeverChange) {
  const std::vector<int> indices = lastIndices(withData("s[in[t]] = 0;", {"in, random(0, 255)"}));
  EXPECT_THAT(std::span(indices).first(6), ElementsAre(30, 80, 108, 150, 16, 168));
}

TEST(Data, ReachesEveryKindOfBuffer) {
  const std::string variables =
      "__constant__ short table[32]; __device__ int pair[2][16]; __constant__ int pitch = 1;\n"
      "struct Rows { int n; const int* starts; };\n";
  const Analysis analysis =
      test::analysisOf(variables +
                           "__global__ void k(Rows p) { __shared__ int s[999]; int t = threadIdx.x;\n"
                           "s[table[t] + pair[t / 16][t % 16] + p.starts[t] * pitch] = 0; }",
                       {{"block", "32"},
                        {"data", "table, i"},
                        {"data", "pair, 2 * i"},
                        {"data", "p.starts, 4 * i"},
                        {"data", "pitch, 2"}});
  EXPECT_EQ(lastIndices(analysis), each([](std::int64_t i) { return 11 * i; }));
  EXPECT_EQ(lastIndices(test::analysisOf("keys[lane]", {{"data", "keys, 3 * i"}})),
            each([](std::int64_t i) { return 3 * i; }));
}

TEST(Data, FlowsThroughSharedMemoryShufflesCopiesAndGlobalMemory) {
  const auto reversed = each([](std::int64_t i) { return 3 * (31 - i); });
  for (const char* body :
       {"s[t] = in[t]; __syncthreads(); int x = s[31 - t]; __syncthreads(); s[x] = 0;",
        "s[__shfl_xor_sync(~0u, __ldg(in + t), 31)] = 0;", "out[t] = in[t]; __syncthreads(); s[out[31 - t]] = 0;",
        R"(if (t < 8) __pipeline_memcpy_async(s + 4 * t, in + 4 * t, 16); __pipeline_commit(); __pipeline_wait_prior(0);
           __syncthreads(); int x = s[31 - t]; __syncthreads(); s[x] = 0;)",
        R"(int x; asm("ld.global.u32 %0, [%1];" : "=r"(x) : "l"(in + 31 - t)); s[x] = 0;)"})
    EXPECT_EQ(lastIndices(withData(body, {"in, 3 * i"})), reversed) << body;
}

TEST(Data, FlowsThroughABitFieldInPtx) {
  const Analysis analysis = withData(
      R"(unsigned f; asm("bfe.u32 %0, %1, %2, 8;" : "=r"(f) : "r"(in[0]), "r"(t + 4)); s[f] = 0;)", {"in, 0x5a3c96e1"});
  EXPECT_EQ(lastIndices(analysis), each([](std::int64_t t) { return std::int64_t{0x5a3c96e1} >> (t + 4) & 255; }));
}

TEST(Data, AProductInASumIsFused) {
  for (const auto& [sum, index] :
       {std::pair{"x * 10.0f - 6.0f", 0}, {"-6.0f + x * 10.0f", 0}, {"8.0f - 10.0f * x", 1}}) {
    // As a float 0.7 is a little less, and only a product that is rounded by itself comes to 7.
    const Analysis analysis = withData(fmt::format("float x = in[t] / 10.0f; s[(int)({})] = 0;", sum), {"in, 7"});
    EXPECT_THAT(lastIndices(analysis), testing::Each(index)) << sum;
  }
}

TEST(Data, AHistogramsCountsAreKnownAfterItsBarrier) {
  const std::string body =
      "if (t < 4) s[t] = 0; __syncthreads(); atomicAdd(&s[in[t]], t); __syncthreads();\n"
      "if (t < 4) s[4 + s[t]] = 0;";
  // The numbers below 64 that leave each remainder add up to 480, 496, 512 and 528.
  EXPECT_THAT(lastIndices(withData(body, {"in, i % 4"}, "64")), ElementsAre(484, 500, 516, 532));
}

TEST(Data, TheOrderOfThreadsLeavesAValueUnknown) {
  const std::string start = "if (t < 8) s[t] = 0; __syncthreads();\n";
  for (const char* body :
       {"s[8 + atomicAdd(&s[in[t]], 1)] = 0;", "atomicExch(&s[0], t); __syncthreads(); if (t == 0) s[8 + s[0]] = 0;",
        "int x = 0; if (t == 0) x = atomicAdd(s, 1); if (t == 32) atomicAdd(s, 5); if (t == 0) s[8 + x] = 0;",
        "if (t < 32) s[in[t]] = t; __syncthreads(); if (t == 0) s[8 + s[0]] = 0;",
        "out[t] = t; s[8 + out[63 - t]] = 0;", "s[8 + atomicAdd(out + t, 1) + t] = 0;",
        "int x = out[63 - t]; out[t] = 7; s[8 + t + 64 * x] = 0;"}) {
    const Analysis analysis = withData(start + body, {"in, i % 8", "out, 0"}, "64");
    EXPECT_FALSE(analysis.written.report.complete) << body;
    EXPECT_THAT(allMessages(analysis), HasSubstr("order")) << body;
  }
  EXPECT_THAT(lastIndices(withData(start + "if (t == 0) { atomicAdd(s, 5); s[8 + atomicAdd(s, 1)] = 0; }", {}, "64")),
              ElementsAre(13));
}

TEST(Data, IsForgottenWhereTheKernelMayOverwriteIt) {
  for (const char* change :
       {"out[in[t]] = 1;", "if (in[t]) out[t] = 1;", "unseen(out);", "*(int*)((size_t)out & ~15) = 1;",
        "int other; int* p = in[0] ? out : &other; *p = 1;", R"(asm("st.global.u32 [%0], 1;" :: "l"(out + in[t]));)"}) {
    EXPECT_FALSE(
        withData(fmt::format("{} __syncthreads(); s[out[t]] = 0;", change), {"out, i"}).written.report.complete)
        << change;
  }
  EXPECT_TRUE(
      withData("out[bytes[t]] = 1; unseen(in + 1); __syncthreads(); s[in[t]] = 0;", {"in, i"}).written.report.complete);
}

TEST(Data, ShowsNothingOfWhereABufferLies) {
  for (const char* test : {"out", "(size_t)in % 512 == 0", "in < out", "out - in > 5"})
    EXPECT_FALSE(withData(fmt::format("if ({}) s[in[t]] = 0;", test), {"in, i"}).written.report.complete) << test;
  EXPECT_TRUE(withData("if (in) for (const int* p = in + t; p < in + 64; p += 32) s[*p] = 0;", {"in, i"})
                  .written.report.complete);
}

TEST(Data, OnlyTheSitesThatRestOnItSaySo) {
  const Analysis analysis =
      withData("s[t] = in[t];\ns[32 + in[t]] = 0;\nif (in[t] > 3) s[64 + t] = 0;\ns[96 + t] = 0;", {"in, i"});
  std::vector<bool> marks;
  marks.reserve(analysis.written.trace.sites.size());
  for (const Site& site : analysis.written.trace.sites) marks.push_back(site.isDataDependent);
  EXPECT_THAT(marks, ElementsAre(false, true, true, false));
}

TEST(Data, WhatTheBlockWritesCanBeCompared) {
  const auto writesOf = [](const std::string& body) { return *withData(body, {"*, i"}).written.trace.globalWrites; };
  const std::string reverse = "s[t] = in[t]; __syncthreads(); out[t] = s[31 - t];";
  EXPECT_EQ(firstDifference(writesOf(reverse), writesOf("out[31 - t] = t;")), std::nullopt);
  EXPECT_EQ(firstDifference(writesOf(reverse), writesOf("out[31 - t] = t == 4 ? 0 : t;")), "out[27]");
  EXPECT_EQ(firstDifference(writesOf(reverse), writesOf("if (t != 0) out[31 - t] = t;")), "out[31]");
  EXPECT_EQ(firstDifference(writesOf("atomicAdd(out + 2, t);"), writesOf("if (t == 0) out[2] = 2 + 31 * 16;")),
            std::nullopt);
  EXPECT_EQ(firstDifference(writesOf("atomicAdd(out + 2, t);"), writesOf("if (t == 0) out[2] = 0;")), "out[2]");
}

TEST(Data, IsAskedForInARangeThatFits) {
  const auto suggestionFor = [](const std::string& body) {
    const std::vector<MissingOutline> missing = withData(body, {}).outline.missing;
    return missing.size() == 1 && missing[0].kind == MissingOutline::Kind::Data
               ? missing[0].name + ": " + missing[0].suggestion
               : "";
  };
  EXPECT_EQ(suggestionFor("s[in[t]] = 0;"), "in: random(0, 4095)");
  EXPECT_EQ(suggestionFor("s[bytes[t]] = 0;"), "bytes: random(0, 255)");
  EXPECT_EQ(suggestionFor("int* half = s + 4000; half[in[t]] = 0;"), "in: random(0, 95)");
  EXPECT_EQ(suggestionFor("if (out) s[t] = 0;"), "out: nullptr");
}

TEST(Data, ABadFormulaIsAnErrorAtItsSetting) {
  const auto errorOf = [](const std::string& setting) {
    const Analysis analysis =
        test::analysisOf("__shared__ int s[99];\n#pragma bankscope block(32) " + setting + "\ns[in[lane]] = 0;");
    EXPECT_EQ(analysis.outcome(), Outcome::Broken);
    EXPECT_THAT(test::findingsOf(analysis), ElementsAre("setting 2"));
    return allMessages(analysis);
  };
  EXPECT_THAT(errorOf("data(in, 64 / (i - 7) & 31)"), HasSubstr("divides by zero where i is 7"));
  EXPECT_THAT(errorOf("data(in, 1.0 / (i - 7))"), HasSubstr("divides by zero where i is 7"));
  EXPECT_THAT(errorOf("data(in, int, sqrt(i - 7))"), HasSubstr("no number that an integer can hold"));
  EXPECT_THAT(errorOf("data(in, i << 70)"), HasSubstr("shifts by more bits"));
  EXPECT_THAT(errorOf("data(in, random(5, 1))"), HasSubstr("range that is empty"));
  EXPECT_THAT(errorOf("data(in, hash(i))"), HasSubstr("cannot stand in a formula"));
  EXPECT_THAT(errorOf("data(in, i * 0.5 % 3)"), HasSubstr("needs whole numbers"));
  EXPECT_THAT(errorOf("data(in, keys.npy)"), HasSubstr("goes in quotes"));
  EXPECT_THAT(errorOf("data(in, Point, i)"), HasSubstr("no type of numbers"));
  EXPECT_THAT(errorOf("data(in)"), HasSubstr("expected a buffer and its contents"));
}

TEST(Settings, OneWithoutEffectGetsANote) {
  const auto notesOn = [](const std::string& setting) {
    const Analysis analysis = test::analysisOf(
        "#pragma bankscope block(32) " + setting +
        "\n#define N 2\n__global__ void other(int m) {}\n"
        "__global__ void k(int* in, int* out, int n) { __shared__ int s[99]; s[threadIdx.x * N] = in[n]; }");
    EXPECT_EQ(analysis.outcome(), Outcome::Done);
    return allMessages(analysis);
  };
  EXPECT_THAT(notesOn("arg(count, 1)"), HasSubstr("no argument 'count'"));
  EXPECT_THAT(notesOn("arg(N, 1)"), HasSubstr("use -D N="));
  EXPECT_THAT(notesOn("arg(in, 7)"), HasSubstr("'in' is a pointer"));
  EXPECT_THAT(notesOn("data(keys, i)"), HasSubstr("'keys' is no pointer or array"));
  EXPECT_THAT(notesOn("data(out, i)"), HasSubstr("reads nothing of 'out'"));
  EXPECT_THAT(notesOn("arg(n, 1) data(in, i)"), HasSubstr("changes no count"));
  EXPECT_THAT(notesOn("seed(3)"), HasSubstr("no data is random"));
  EXPECT_THAT(notesOn("op(store)"), HasSubstr("only an index expression"));
  EXPECT_THAT(notesOn("arg(n, 1) arg(m, 2) arg(out, nullptr)"), IsEmpty());
}

Analysis analysisOfCase(const std::string& name, std::vector<Setting> settings = {}) {
  return test::analysisOf(test::contentsOf(test::dataPath("global/" + name + ".cu")), std::move(settings));
}

TEST(Cases, APointerCanBeNullAndAnElementGiven) {
  const Analysis analysis = analysisOfCase("pointer_argument", {{"arg", "limit, 0"}, {"arg", "lengths[0], 256"}});
  EXPECT_TRUE(analysis.written.report.complete);
  // Each loop moves 256 floats, which is 8 requests.
  EXPECT_EQ(analysis.written.report.totals.all().wavefronts, 16);
  EXPECT_THAT(test::findingsOf(analysis), IsEmpty());
}

// Nsight Compute counted these on an H100.
TEST(Cases, ProfiledKernelsMatchFromSource) {
  EXPECT_EQ(analysisOfCase("histogram").compiled.report.totals[OpGroup::Atomic].wavefronts, 585);
  const Analysis rows = analysisOfCase("sparse_rows");
  EXPECT_TRUE(rows.written.report.complete);
  EXPECT_EQ(rows.compiled.report.totals[OpGroup::Load].wavefronts, 70);
  EXPECT_EQ(rows.compiled.report.totals[OpGroup::Store].wavefronts, 16);
}

TEST(MayOverrun, IsSaidWhereSomeDataPassesTheEnd) {
  EXPECT_THAT(test::findingsOf(analysisOfCase("data_range")), ElementsAre("unknown-value 7", "may-overrun 7"));
  const auto warns = [](const std::string& body) {
    const Analysis analysis = withData("__shared__ int small[128], rows[4][32];\n" + body, {});
    EXPECT_EQ(analysis.outcome(), Outcome::Done);
    return std::ranges::count(analysis.written.report.diagnostics, DiagnosticCode::MayOverrun, &Diagnostic::code) > 0;
  };
  for (const char* body :
       {"small[in[t] & 255] = 0;", "small[(unsigned)in[t] % 129] = 0;", "int c = bytes[t]; small[c / 2 + 1] = 0;",
        "rows[bytes[t] >> 5][t] = 0;", "int* half = small + 64; half[in[t] & 127] = 0;",
        "small[(in[t] & 127) + t] = 0;", "s[t] = bytes[t]; __syncthreads(); small[s[31 - t]] = 0;"})
    EXPECT_TRUE(warns(body)) << body;
  for (const char* body :
       {"small[in[t]] = 0;", "small[in[t] & 127] = 0;", "small[bytes[t] >> 1] = 0;", "small[bytes[t] % 128] = 0;",
        "int c = bytes[t]; if (c < 128) small[c] = 0;", "small[min((int)bytes[t], 127)] = 0;",
        "int c = bytes[t]; if (c > 127) c = 127; small[c] = 0;",
        "int c = bytes[t]; if (c > 127) return; small[c] = 0;"})
    EXPECT_FALSE(warns(body)) << body;
}

}  // namespace
}  // namespace bankscope
