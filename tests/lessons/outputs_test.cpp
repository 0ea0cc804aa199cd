// Every kernel of a lesson computes what the lesson says. The right outputs are worked out here, by plain loops.

#include <functional>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "lessons/catalogue.h"
#include "lessons/variant.h"
#include "pipeline/analyze.h"
#include "trace/scalar.h"

namespace bankscope {
namespace {

/// Element `i` of every input.
int inputAt(int i) { return i * 7 % 31 + 1; }

int sumOver(int count, const std::function<int(int)>& term) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += term(i);
  return sum;
}

std::string scriptOf(std::string_view name, const std::string& link) {
  return variantOf(*std::ranges::find(builtInLessons(), name, &Lesson::name), "set:" + link, sourceAnalyzer()).script;
}

void expectOutput(const std::string& script, ScalarType type, int count, const std::function<int(int)>& wanted) {
  SCOPED_TRACE(script);
  const Analysis analysis = analyze({"lesson.cu", script}, {.settings = {{"data", "*, i * 7 % 31 + 1"}}});
  ASSERT_EQ(analysis.outcome(), Outcome::Done);
  ASSERT_EQ(analysis.written.trace.globalWrites->size(), 1U);
  std::map<std::int64_t, std::uint64_t> written;
  for (const auto& [start, bytes] : analysis.written.trace.globalWrites->front().runs) {
    for (std::size_t at = 0; at < bytes.size(); ++at)
      written[(start + at) / type.bytes] |= std::uint64_t{bytes[at].value()} << (start + at) % type.bytes * 8;
  }
  ASSERT_EQ(std::ssize(written), count);
  for (int i = 0; i < count; ++i) ASSERT_EQ(written[i], bitsOf(std::int64_t{wanted(i)}, type)) << "element " << i;
}

constexpr ScalarType ints{};
constexpr ScalarType floats{ScalarType::Kind::Float, 4};

TEST(LessonKernels, TheTransposeTransposes) {
  for (const char* link : {"PAD=0", "PAD=1", "PAD=5", "XOR=1"})
    expectOutput(scriptOf("transpose", link), ints, 1024, [](int i) { return inputAt(i % 32 * 32 + i / 32); });
  expectOutput(scriptOf("transpose", "N=16&PAD=1"), ints, 256, [](int i) { return inputAt(i % 16 * 16 + i / 16); });
}

TEST(LessonKernels, BothReversalsReverse) {
  expectOutput(scriptOf("reverse", "kernel=fixed"), ints, 64, [](int i) { return inputAt(63 - i); });
  expectOutput(scriptOf("reverse", "kernel=carved"), {ScalarType::Kind::Float, 8}, 64,
               [](int i) { return (63 - i) * inputAt(63 - i); });
}

TEST(LessonKernels, AllReductionsMakeTheirSums) {
  for (const char* link : {"kernel=interleaved", "kernel=padded"})
    expectOutput(scriptOf("reductions", link), ints, 16,
                 [](int sum) { return sumOver(64, [&](int i) { return inputAt(64 * sum + i); }); });
  for (const char* link : {"STEP=1", "STEP=2", "STEP=3"})
    expectOutput(scriptOf("sequential", link), floats, 1, [](int /*only*/) { return sumOver(256, inputAt); });
}

TEST(LessonKernels, TheStencilAddsEachPointsNeighbours) {
  expectOutput(scriptOf("profiler", "LAYERS=3"), ints, 768,
               [](int i) { return inputAt(i) + inputAt(i % 16 == 0 ? i : i - 1) + inputAt(i % 16 == 15 ? i : i + 1); });
}

TEST(LessonKernels, BothMatrixProductsMultiply) {
  for (const char* link : {"PAD=0", "PAD=1"})
    expectOutput(scriptOf("gemm", link), ints, 1024, [](int i) {
      return sumOver(32, [&](int k) { return inputAt(i / 32 * 32 + k) * inputAt(k * 32 + i % 32); });
    });
  expectOutput(scriptOf("matmul", ""), floats, 256, [](int i) {
    return sumOver(32, [&](int k) { return inputAt(i / 16 * 32 + k) * inputAt(k * 16 + i % 16); });
  });
}

TEST(LessonKernels, TheScanSumsAllThatComesBefore) {
  for (const char* link : {"PAD=0", "PAD=1"})
    expectOutput(scriptOf("scan", link), ints, 256, [](int i) { return sumOver(i, inputAt); });
}

TEST(LessonKernels, TheHistogramCountsAndTheCopyFillsItsTile) {
  // Neither writes to global memory, so a last line brings out what it has made. The pixels are 0 to 3 in turn.
  expectOutput(scriptOf("histogram", "data=pixels,i%254") + "__syncthreads();\nout[tid] = bins[tid];\n", ints, 64,
               [](int bin) { return bin < 4 ? 16 * 2 : 0; });
  for (const char* link : {"PAD=1", "MASK=7"}) {
    std::string script = scriptOf("copies", link);
    script.replace(script.find("* in)"), 5, "* in, float* out)");
    script.insert(script.rfind('}'), "out[threadIdx.x] = tile[r][c ^ (r & MASK)].y;\n");
    expectOutput(script, floats, 32, [](int i) { return inputAt((i / 8 * 64 + i % 8) * 4 + 1); });
  }
}

TEST(LessonKernels, EverySwizzleOfTheSlidersKeepsEachChunkInItsRowAndApart) {
  for (int pitch = 2; pitch <= 16; ++pitch) {
    for (int bits = 0; bits < 8 * 3; ++bits) {
      const std::string link = fmt::format("PITCH={}&MASK={}&SHIFT={}", pitch, bits % 8, bits / 8);
      // With as many chunks as a row has, the lanes name whole rows.
      std::string script = scriptOf("ldmatrix", link);
      script.replace(script.find("(lane % 16)"), 11, "(tid / PITCH)")
          .replace(script.find("(lane / 16)"), 11, "(tid % PITCH)");
      const Trace trace =
          analyze({"lesson.cu", script},
                  {.settings = {{"op", "load"}, {"element", "float4"}, {"block", std::to_string(16 * pitch)}}})
              .written.trace;
      std::set<Address> places;
      for (RequestId id = 0; id < trace.requests.size(); ++id) {
        for (const int lane : LanesOf(trace.patternOf(id).active)) {
          const Address chunk = trace.patternOf(id).address[lane] / 16;
          ASSERT_EQ(static_cast<int>(chunk) / pitch, (trace.requests[id].warp * 32 + lane) / pitch) << link;
          places.insert(chunk);
        }
      }
      ASSERT_EQ(std::ssize(places), 16 * pitch) << link;
    }
  }
}

TEST(LessonKernels, TheSlidersReachTheRightSwizzleForRowsOfFourChunks) {
  const auto conflictsAt = [](const char* link) {
    return analyze({"lesson.cu", scriptOf("ldmatrix", link)}).written.report.totals.all().conflicts;
  };
  // Rows 0 and 4 start in the same bank, and agree in their low two bits. Bits 1 and 2 tell such rows apart.
  EXPECT_GT(conflictsAt("PITCH=4&MASK=7"), 0);
  EXPECT_EQ(conflictsAt("PITCH=4&MASK=3&SHIFT=1"), 0);
}

}  // namespace
}  // namespace bankscope
