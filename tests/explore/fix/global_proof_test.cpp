#include "explore/fix/global_proof.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "pipeline/analyze.h"

namespace bankscope::fixing {
namespace {

/// What the proof says if a kernel's body is changed from one text to the other.
std::string globalChangeOf(std::string_view from, std::string_view to) {
  const auto run = [](std::string_view body) {
    const SourceFile script{"k.cu", fmt::format("#pragma bankscope block(32)\n#include <cuda_fp16.h>\n"
                                                "__global__ void k(const float* in, const half* h, float* out) {{\n"
                                                "  const int t = threadIdx.x;\n  {}\n}}",
                                                body)};
    return withRandomData(sourceAnalyzer(), analyze(script))(script).written.trace;
  };
  return changedGlobalMemory(run(from), run(to)).value_or("nothing");
}

TEST(GlobalProof, SeesAnyAddressOrKnownValueChangeWithoutData) {
  EXPECT_EQ(globalChangeOf("out[t] = in[t];", "out[t] = in[t] + 1;"), "it would change what is written to out[0]");
  EXPECT_THAT(globalChangeOf("out[t] = h[t];", "out[t] = h[t ^ 1];"), testing::HasSubstr("which elements of h"));
  EXPECT_THAT(globalChangeOf("out[t] = h[t];", "out[t + 1] = h[t];"), testing::HasSubstr("out"));
}

TEST(GlobalProof, AllowsAnotherOrderAndOtherWidths) {
  EXPECT_EQ(globalChangeOf("out[t] = in[2 * t] + in[2 * t + 1];", "float2 v = ((float2*)in)[t]; out[t] = v.y + v.x;"),
            "nothing");
}

}  // namespace
}  // namespace bankscope::fixing
