#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "script/run_helpers.h"

namespace bankscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string repeated(const std::string& text, int times) {
  std::string result;
  for (int count = 0; count < times; ++count) result += text;
  return result;
}

void expectLimit(const std::string& text, const std::string& message) {
  const Trace trace = run(text).trace;
  EXPECT_THAT(problemsOf(trace), ElementsAre("error limit")) << text.substr(0, 60);
  EXPECT_THAT(messagesOf(trace), HasSubstr(message));
  EXPECT_FALSE(trace.complete);
}

TEST(Limits, FileSize) { expectLimit(std::string(3 << 20, ' '), "larger than 2 MiB"); }

TEST(Limits, Nesting) {
  for (const char* opener : {"(", "{", "-", "a[", "(int)", "if (1) ", "struct A { ", "namespace n { ", "[]{ ", "f("}) {
    expectLimit("lane; " + repeated(opener, 100'000), "nest more than");
  }
  expectLimit("lane" + repeated(" + 1", 100'000), "nest more than");
  expectLimit("#define F(x) x\n" + repeated("F(", 300) + repeated(")", 300), "nest more than");
  expectLimit("int" + repeated("*", 100'000) + " p; lane", "nest more than");
}

TEST(Limits, ADefinitionThatNeedsItself) {
  expectLimit("constexpr int S = S; lane * S", "'S' is defined in terms of itself");
  expectLimit("const int a = b; const int b = a; a", "is defined in terms of itself");
}

TEST(Limits, AMacroThatDoubles) {
  std::string macros = "#define M0 1 +\n";
  for (int level = 1; level <= 40; ++level) macros += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
  expectLimit(macros + "M40 lane", "tokens");
  EXPECT_TRUE(run(macros + "lane").trace.complete);
}

TEST(Limits, IncludeDepth) {
  const std::filesystem::path path = std::filesystem::path(testing::TempDir()) / "includes_itself.h";
  const std::string text = "#include \"includes_itself.h\"\n";
  std::ofstream(path) << text;
  EXPECT_THAT(messagesOf(runScript({path.string(), text}).trace), HasSubstr("includes nest more than 32 deep"));
  std::filesystem::remove(path);
}

TEST(Limits, UnreadableStatements) { expectLimit(repeated("f(;", 100'000), "cannot be read"); }

TEST(Limits, Recursion) {
  expectLimit("int f(int n) { return f(n + 1); }\nf(0)", "calls nest more than 64 deep");
  expectLimit("template <int N> struct A { static constexpr int v = A<N + 1>::v; };\nA<0>::v", "nest more than");
  std::string chain;
  for (int i = 0; i < 1300; ++i) chain += fmt::format("const int c{} = c{};\n", i, i + 1);
  expectLimit(chain + "c0", "nest more than");
}

TEST(Limits, Steps) {
  const Trace trace = run("#pragma bankscope block(1024)\n__shared__ int s[1];\nfor (;;) lane / 1;").trace;
  EXPECT_THAT(messagesOf(trace), HasSubstr("steps"));
  EXPECT_EQ(startOf(trace.diagnostics.at(0).location), (LineColumn{3, 1}));
}

TEST(Limits, DistinctRequests) {
  expectLimit(
      "#pragma bankscope block(1024)\n__shared__ char s[40000];\nfor (int i = 0;; ++i) s[(lane ? i : warp) & 32767];",
      "different requests");
}

TEST(Limits, HugeArrays) {
  EXPECT_THAT(problemsOf("__shared__ char s[2000000000]; s[lane] = 1;"), ElementsAre("error capacity"));
  EXPECT_THAT(problemsOf("__shared__ int s[1 << 30][1 << 30][1 << 30]; s[1][2][lane] = 1;"),
              ElementsAre("error capacity"));
  expectLimit("char local[2000000000]; lane", "scalars");
}

TEST(Limits, AStopEndsTheRun) {
  std::stop_source source;
  source.request_stop();
  EXPECT_THAT(messagesOf(runScript({"test.cu", "for (;;);"}, {}, source.get_token()).trace), HasSubstr("stopped"));
}

}  // namespace
}  // namespace bankscope::test
