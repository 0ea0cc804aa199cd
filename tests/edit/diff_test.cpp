#include "edit/diff.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace bankscope {
namespace {

TEST(Diff, ReadsAsDiffPrintsIt) {
  EXPECT_EQ(unifiedDiff("k.cu", "a\nb\nc\nd\ne\nf\ng", "a\nB\nc\nd\ne\nf\nx\ng"),
            "--- k.cu\n+++ k.cu\n"
            "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"
            "@@ -6,2 +6,3 @@\n f\n+x\n g\n\\ No newline at end of file\n");
  EXPECT_EQ(unifiedDiff("k.cu", "a\n", "a\n"), "");
  EXPECT_EQ(unifiedDiff("k.cu", "a\rb\r", "a\rc\r"), "--- k.cu\n+++ k.cu\n@@ -1,2 +1,2 @@\n a\r\n-b\r\n+c\r\n");
}

TEST(Diff, EditsOnlyWhatDiffers) {
  EXPECT_EQ(editsByLine("x = 1;\ny = 2;\nz = 3;\n", "x = 7;\ny = 2;\nz = 34;\n"), (Edits{{4, 5, "7"}, {19, 19, "4"}}));
}

TEST(Diff, ItsEditsTurnOneTextIntoTheOther) {
  const auto text = rc::gen::container<std::string>(rc::gen::element('a', 'b', '\n', '\n'));
  EXPECT_TRUE(rc::check([&] {
    const std::string before = *text;
    const std::string after = *text;
    RC_ASSERT(applyEdits(before, editsByLine(before, after)) == after);
  }));
}

}  // namespace
}  // namespace bankscope
