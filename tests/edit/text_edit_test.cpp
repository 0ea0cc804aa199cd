#include "edit/text_edit.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "edit/tokens.h"

namespace bankscope {
namespace {

TEST(TextEdit, AppliesEditsInTheirOrder) {
  const std::string text = "a[i] + b";
  const Edits edits =
      tidied(text, {{7, 8, "c"}, inserting(2, "f("), inserting(2, "g("), {0, 1, "a"}, inserting(3, "))")});
  EXPECT_EQ(edits.size(), 4U);
  EXPECT_EQ(applyEdits(text, edits), "a[f(g(i))] + c");
}

TEST(TextEdit, TheEditBetweenTwoTextsTurnsOneIntoTheOther) {
  const auto text = rc::gen::container<std::string>(rc::gen::element('a', 'b', '\r', '\n', '\xC3', '\xA9'));
  EXPECT_TRUE(rc::check([&] {
    const std::string before = *text;
    const std::string after = *text;
    RC_ASSERT(applyEdits(before, editsBetween(before, after)) == after);
  }));
  EXPECT_EQ(editsBetween("x é y", "x è y"), (Edits{{2, 4, "è"}}));
  EXPECT_EQ(editsBetween("same", "same"), Edits{});
}

TEST(Lines, NewLinesEndAsTheTextsOwn) {
  const std::string text = "\xEF\xBB\xBF// title\r\nlane\r\n";
  EXPECT_EQ(applyEdits(text, {insertingLines(text, topOf(text), "a\nb")}),
            "\xEF\xBB\xBF// title\r\na\r\nb\r\nlane\r\n");
  EXPECT_EQ(applyEdits("x", {insertingLines("x", 1, "a")}), "x\na\n");
  EXPECT_EQ(applyEdits("x\ry", {insertingLines("x\ry", 2, "a")}), "x\ra\ry");
}

TEST(Tokens, FindsTheOutermostStatement) {
  const auto statementAround = [](std::string_view text) {
    const Tokens tokens(text);
    return std::string(tokens.textOf(tokens.outermostStatementOf(tokens.find("here").front())));
  };
  EXPECT_EQ(statementAround("a; for (b; c; d) if (e) f; else here; g;"), "for (b; c; d) if (e) f; else here;");
  EXPECT_EQ(statementAround("#define M {\nnamespace n { void f() {} template <int N> void k() { here; } }"),
            "template <int N> void k() { here; }");
  EXPECT_EQ(statementAround("struct S { void f() { here; } }; int x;"), "struct S { void f() { here; } };");
}

}  // namespace
}  // namespace bankscope
