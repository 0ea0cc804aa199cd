// The kernels of tests/data/fixes. Each says at its top what is right.

#include <gmock/gmock.h>

#include "explore/fix/summary.h"
#include "pipeline/analyze.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

FixSearch fixesOfCase(const std::string& name) {
  return findFixes(analyze({name + ".cu", contentsOf(dataPath("fixes/" + name + ".cu"))}), sourceAnalyzer());
}

auto allHave(const std::string& text) { return AllOf(Not(IsEmpty()), Each(Field(&Fix::text, HasSubstr(text)))); }

void expectGain(const std::string& name, int before, int after) {
  const FixSearch search = fixesOfCase(name);
  EXPECT_EQ(search.before.compiled, before) << name;
  EXPECT_EQ(search.fixes.at(0).after.compiled, after) << name;
}

TEST(Cases, AConstantInCodeThatDidNotRunStays) {
  EXPECT_THAT(fixesOfCase("constant_in_code_not_run").fixes, allHave("int W = 32;"));
}

TEST(Cases, AConstantThatAlsoIndexesGlobalMemoryStays) {
  EXPECT_THAT(fixesOfCase("moves_global_read").fixes, AllOf(allHave("int W = 32;"), allHave("= in[j];")));
}

TEST(Cases, APadInsideAFlatIndexIsTakenOut) {
  // Four warps each store and load 512 bytes, in four wavefronts at best. With the pad, the stores take eight.
  expectGain("flat_pad", 4 * (8 + 4), 4 * (4 + 4));
  EXPECT_THAT(fixesOfCase("flat_pad").fixes.at(0).text, HasSubstr("slab[32 * 32]"));
}

TEST(Cases, FlatArraysThatATemplateSizesAreFixed) {
  // Each of eight warps has four stores of two ways, and sixteen loads of two wavefronts.
  expectGain("flat_template", 8 * (4 * 2 + 16 * 2), 8 * (4 + 16 * 2));
  const FixSearch search = fixesOfCase("flat_sgemm");
  EXPECT_EQ(search.fixes.at(0).changes.size(), 2U);
  EXPECT_EQ(analyze({"fixed.cu", search.fixes.at(0).text}).compiled.report.totals.all().conflicts, 0);
  EXPECT_THAT(search.note, HasSubstr("an instance of the template"));
}

TEST(Cases, AMacroMayHaveTheArraysName) { expectGain("macro_name", 32 * (1 + 32), 32 * (1 + 1)); }

TEST(Cases, AnArrayInCodeThatDidNotRunCountsTowards48KiB) {
  static_assert(4 * (32 * 32 + 11264) == 48 * 1024);
  EXPECT_THAT(fixesOfCase("over_48k").fixes, AllOf(allHave("int s[32][32];"), allHave("int big[11264];")));
}

TEST(Cases, APadFromATemplatesParameterIsTakenOutForEveryInstance) {
  EXPECT_THAT(fixesOfCase("template_pad").fixes, allHave("half tile[128][16];"));
}

TEST(Cases, ATensorMapIsNamedOnlyForRowsOfItsWidth) {
  const FixSearch search = fixesOfCase("tensor_map_mode");
  EXPECT_THAT(search.fixes.at(1).changes.front().cute, HasSubstr("Swizzle<1,0,3>"));
  for (const Fix& fix : search.fixes) EXPECT_THAT(fix.changes.front().tensorMap, IsEmpty());
}

TEST(Cases, AUnionWhoseOtherMemberIsReadInAnotherLaunchStays) {
  const FixSearch search = fixesOfCase("union_in_code_not_run");
  EXPECT_THAT(search.fixes, IsEmpty());
  ASSERT_EQ(search.advice.size(), 1U);
  EXPECT_THAT(search.advice[0].reason, HasSubstr("may reach the same bytes"));
}

TEST(Cases, MergedLoadsStayWide) {
  const FixSearch search = fixesOfCase("unmerges_loads");
  EXPECT_THAT(search.fixes, Contains(Field(&Fix::text, HasSubstr("return i + i / 32 * 4;"))));
  // Each of eight warps has four stores of one wavefront, and sixteen loads of 16 bytes that take four.
  for (const Fix& fix : search.fixes) {
    EXPECT_EQ(fix.after.requests, 8 * (4 + 16));
    EXPECT_EQ(fix.after.compiled, 8 * (4 + 16 * 4));
  }
}

}  // namespace
}  // namespace bankscope::test
