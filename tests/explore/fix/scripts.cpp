#include "explore/fix/scripts.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "explore/fix/summary.h"
#include "pipeline/analyze.h"

namespace bankscope::test {

FixSearch fixesFor(const std::string& text) {
  const Analysis analysis = analyze({"s.cu", text});
  EXPECT_EQ(analysis.outcome(), Outcome::Done) << analysis.written.report.diagnostics.front().message;
  return findFixes(analysis, sourceAnalyzer());
}

std::string kernel(std::string_view above, std::string_view body) {
  return fmt::format(
      "#pragma bankscope block(32, 32)\n{}\n__global__ void k(const float* in, float* out) {{\n"
      "  const int x = threadIdx.x, y = threadIdx.y;\n{}\n}}\n",
      above, body);
}

std::string transpose(std::string_view above, std::string_view declaration, std::string_view store,
                      std::string_view load) {
  return kernel(above,
                fmt::format("  {}\n  {} = in[x];\n  __syncthreads();\n  out[x] = {};", declaration, store, load));
}

std::string fixed(const std::string& text, LayoutKind kind) {
  const FixSearch search = fixesFor(text);
  for (const Fix& fix : search.fixes) {
    if (fix.changes.front().kind == kind && fix.after.compiled == fix.after.floor) return fix.text;
  }
  return search.advice.empty() ? search.note : textOf(search.advice.front(), search.before);
}

}  // namespace bankscope::test
