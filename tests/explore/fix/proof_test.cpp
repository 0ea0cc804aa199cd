#include "explore/fix/proof.h"

#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "explore/fix/scripts.h"
#include "pipeline/analyze.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;

Analysis analysed(const std::string& text) { return analyze({"s.cu", text}); }

std::string tile(std::string_view extents, std::string_view store, std::string_view load) {
  return transpose("", fmt::format("__shared__ float t{};", extents), store, load);
}

std::string flawIn(const std::string& rewritten, const std::string& original = tile("[32][32]", "t[y][x]", "t[x][y]")) {
  return fixing::whyNotEquivalent(analysed(original), analysed(rewritten)).value_or("none");
}

TEST(Proof, AcceptsRightRewrites) {
  EXPECT_EQ(flawIn(tile("[32][33]", "t[y][x]", "t[x][y]")), "none");
  EXPECT_EQ(flawIn(tile("[32][32]", "t[y][x ^ y]", "t[x][y ^ x]")), "none");
}

TEST(Proof, RejectsWrongOnes) {
  // One site left out, two elements in one place, past the end, past the capacity, and an access lost.
  EXPECT_THAT(flawIn(tile("[32][32]", "t[y][x]", "t[x][y ^ x]")), HasSubstr("t[x][y] on line 8 would"));
  EXPECT_THAT(flawIn(tile("[32][32]", "t[y][x | y]", "t[x][y | x]")), HasSubstr("two elements in one place"));
  EXPECT_THAT(flawIn(tile("[1024]", "t[y * 33 + x]", "t[x * 33 + y]")), HasSubstr("leave its array"));
  EXPECT_THAT(flawIn(tile("[32][2049]", "t[y][x]", "t[x][y]")), HasSubstr("new error"));
  EXPECT_THAT(flawIn(tile("[32][33]", "t[y][x]", "x > 0 ? t[x][y] : 0")), HasSubstr("same accesses"));
}

TEST(Proof, RejectsAWideAccessThatIsSplitOrMisaligned) {
  const auto wide = [](std::string_view extents) {
    return tile(extents, "t[y][x]", "length(*(float4*)&t[x][y / 4 * 4])");
  };
  EXPECT_EQ(flawIn(wide("[32][36]"), wide("[32][32]")), "none");
  EXPECT_NE(flawIn(wide("[32][33]"), wide("[32][32]")), "none");
  EXPECT_NE(flawIn(tile("[32][32]", "t[y][x ^ y % 4]", "length(*(float4*)&t[x][y / 4 * 4])"), wide("[32][32]")),
            "none");
}

TEST(Proof, FollowsDataFromOneCarvedArrayIntoAnother) {
  const auto reinterpreted = [](std::string_view store) {
    return fmt::format(
        "#pragma bankscope dynamic_smem(256)\nextern __shared__ char pool[];\nfloat* f = (float*)pool;\n"
        "int* n = (int*)pool;\nf[{}] = in[tid];\n__syncthreads();\nn[lane];\n",
        store);
  };
  EXPECT_EQ(flawIn(reinterpreted("lane"), reinterpreted("lane")), "none");
  EXPECT_NE(flawIn(reinterpreted("lane ^ 1"), reinterpreted("lane")), "none");
}

/// For each byte that is loaded, in order: the request, lane and byte of the store that last wrote it.
std::vector<std::int64_t> writersSeenBy(const Trace& trace) {
  std::map<Address, std::int64_t> writer;
  std::vector<std::int64_t> seen;
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    const Request& request = trace.patternOf(id);
    for (int lane : LanesOf(request.active)) {
      for (int byte = 0; byte < request.bytes; ++byte) {
        std::int64_t& last = writer[request.address[lane] + byte];
        if (request.op == Op::Store) last = 1 + (id * warpLanes + lane) * 16 + byte;
        if (request.op == Op::Load) seen.push_back(last);
      }
    }
  }
  return seen;
}

/// A tile that is filled along its rows, perhaps by vectors, and read in some other order.
std::string anyTile() {
  const int rows = *rc::gen::element(8, 16, 32);
  const int columns = *rc::gen::element(8, 16, 24, 32, 64);
  const int pitch = columns + *rc::gen::element(0, 0, 4);
  const std::string type = *rc::gen::element("short", "float", "double");
  const int width = type == "float" ? *rc::gen::element(1, 2, 4) : 1;
  const bool flat = *rc::gen::arbitrary<bool>();
  const auto at = [&](const std::string& row, const std::string& column) {
    return flat ? fmt::format("t[({}) * {} + {}]", row, pitch, column) : fmt::format("t[{}][{}]", row, column);
  };
  const std::string element = at(fmt::format("i / {}", columns), fmt::format("i % {}", columns));
  const std::string store =
      width == 1 ? element + " = in[i]" : fmt::format("*(float{0}*)&{1} = ((float{0}*)in)[i]", width, element);
  const std::string load =
      at(fmt::format("tid / {} * {} % {}", *rc::gen::element(1, 1, 2, 4), *rc::gen::element(1, 2, 3), rows),
         fmt::format("(tid / {} * {} + k) % {}", *rc::gen::element(1, 8, 32), *rc::gen::element(1, 2, 4), columns));
  return fmt::format(
      "#pragma bankscope block(64)\n__global__ void k(const {0}* in, {0}* out) {{\n  __shared__ {0} t[{1}{2}{3}];\n"
      "  for (int i = tid * {4}; i < {5}; i += 64 * {4}) {6};\n  __syncthreads();\n"
      "  for (int k = 0; k < 2; ++k) out[tid + 64 * k] = {7};\n}}\n",
      type, rows, flat ? " * " : "][", pitch, width, rows * columns, store, load);
}

TEST(Proof, HoldsForEveryFixOfRandomTiles) {
  int fixes = 0;
  EXPECT_TRUE(rc::check([&] {
    const Analysis before = analysed(anyTile());
    RC_ASSERT(before.outcome() == Outcome::Done);
    const std::vector<std::int64_t> writers = writersSeenBy(before.written.trace);
    for (const Fix& fix : findFixes(before, sourceAnalyzer()).fixes) {
      RC_LOG() << fix.text << '\n';
      const Analysis after = analysed(fix.text);
      RC_ASSERT(after.written.report.diagnostics.size() <= before.written.report.diagnostics.size());
      RC_ASSERT(writersSeenBy(after.written.trace) == writers);
      RC_ASSERT(after.compiled.report.totals.all().wavefronts < before.compiled.report.totals.all().wavefronts);
      ++fixes;
    }
  }));
  EXPECT_GT(fixes, 20);
}

}  // namespace
}  // namespace bankscope::test
