#include <gmock/gmock.h>

#include "explore/fix/summary.h"
#include "pipeline/analyze.h"
#include "support/files.h"

namespace bankscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Analysis analysed(const std::string& kernel) {
  return analyze({kernel + ".cu", test::contentsOf(test::dataPath("kernels/" + kernel + ".cu"))});
}

FixSearch fixesFor(const std::string& kernel) { return findFixes(analysed(kernel), sourceAnalyzer()); }

Counts compiledAfter(const Fix& fix) { return analyze({"fixed.cu", fix.text}).compiled.report.totals.all(); }

TEST(Kernels, LoseAllTheirConflicts) {
  for (const char* kernel : {"transpose", "transpose_16x17", "ldmatrix_plain", "scan_macro_slip", "four_stores",
                             "four_stores_padded", "sgemm_register_tile", "structs"}) {
    const FixSearch search = fixesFor(kernel);
    ASSERT_FALSE(search.fixes.empty()) << kernel;
    EXPECT_EQ(compiledAfter(search.fixes.front()).conflicts, 0) << kernel;
  }
}

TEST(Kernels, InterleavedSumsGetCheaper) {
  // An H100 counted 544 wavefronts for it.
  EXPECT_LT(compiledAfter(fixesFor("sums_interleaved").fixes.at(0)).wavefronts, 544 / 2);
}

TEST(Kernels, WithoutConflictsAsCompiledAreLeftAlone) {
  for (const char* kernel : {"layered_stencil", "matmul_tiled", "merged_stores", "ldmatrix_swizzled"}) {
    const FixSearch search = fixesFor(kernel);
    EXPECT_TRUE(search.fixes.empty()) << kernel;
    EXPECT_THAT(search.note, HasSubstr("Nothing to fix")) << kernel;
  }
  EXPECT_THAT(fixesFor("merged_stores").note, HasSubstr("96 conflicts as written"));
}

TEST(Kernels, EveryFixGainsWhatItSays) {
  for (const auto& entry : std::filesystem::directory_iterator(test::dataPath("kernels"))) {
    if (entry.path().extension() != ".cu") continue;
    const FixSearch search = fixesFor(entry.path().stem().string());
    for (const Fix& fix : search.fixes) {
      EXPECT_EQ(compiledAfter(fix).wavefronts, fix.after.compiled) << titleOf(fix);
      EXPECT_LT(fix.after.compiled, search.before.compiled) << titleOf(fix);
    }
  }
}

TEST(Kernels, TheTransposeGetsAPadFirstAndASwizzleSecond) {
  const FixSearch search = fixesFor("transpose");
  ASSERT_EQ(search.fixes.size(), 2U);
  EXPECT_EQ(titleOf(search.fixes[0]), "Pad rows of tile to 33: PAD = 1");
  EXPECT_EQ(gainOf(search.before, search.fixes[0].after), "1,056 → 64 wavefronts · no conflict left · 128 bytes more");
  EXPECT_THAT(namesOf(search.fixes[1].changes.at(0)),
              ElementsAre("C: tile[r][c ^ r]", "CuTe: Swizzle<5,0,5> on float elements of 4 bytes"));
}

TEST(Kernels, ASwizzleOfLdmatrixRowsHasThreeNames) {
  EXPECT_THAT(namesOf(fixesFor("ldmatrix_plain").fixes.at(1).changes.at(0)),
              ElementsAre("C: tile[r][c ^ ((r & 7) << 3)]", "CuTe: Swizzle<3,3,3> on half elements of 2 bytes",
                          "Tensor copy engine: CU_TENSOR_MAP_SWIZZLE_128B"));
}

TEST(Kernels, AMacroThatPadsNothingIsMended) {
  EXPECT_THAT(fixesFor("scan_macro_slip").fixes.at(0).text, HasSubstr("#define AT(i) ((i) + (i) / 32)\n"));
}

TEST(Kernels, NothingHelpsAtomicsOnOneCounter) {
  const FixSearch search = fixesFor("atomic_bins");
  EXPECT_TRUE(search.fixes.empty());
  EXPECT_THAT(search.advice.at(0).reason, HasSubstr("take turns at one address"));
}

TEST(Kernels, AStopEndsTheSearch) {
  const std::stop_source source;
  source.request_stop();
  EXPECT_TRUE(findFixes(analysed("transpose"), sourceAnalyzer(), source.get_token()).fixes.empty());
}

}  // namespace
}  // namespace bankscope
