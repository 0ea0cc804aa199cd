#include <regex>

#include <gmock/gmock.h>

#include "support/files.h"
#include "support/scripts.h"

// The advice is proved by taking it: the barrier is typed where the message says, and the text is analysed again.

namespace bankscope {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Errors come first.
std::vector<Diagnostic> bugsIn(const std::string& text) {
  std::vector<Diagnostic> bugs = test::analysisOf(text).written.report.diagnostics;
  std::erase_if(bugs, [](const Diagnostic& each) {
    return each.severity != Severity::Error && each.code != DiagnosticCode::WarpRace;
  });
  std::ranges::stable_sort(bugs, std::greater(), &Diagnostic::severity);
  return bugs;
}

/// None if the message names no place.
std::optional<std::string> withAdvice(const std::string& text, const Diagnostic& race) {
  static const std::regex advice(R"(put (__sync\w+\(\)) (?:after|at column (\d+) of) line (\d+))");
  std::smatch match;
  if (!std::regex_search(race.message, match, advice)) return std::nullopt;
  std::uint32_t at = 0;
  for (int line = match[2].matched ? 1 : 0; line < std::stoi(match[3]); ++line) at = nextLineAt(text, at);
  if (match[2].matched) at += std::stoi(match[2]) - 1;
  return std::string(text).insert(at, match[1].str() + ";\n");
}

/// Takes the first race's advice, and returns the messages of the bugs that are left.
std::vector<std::string> bugsAfterAdvice(const std::string& text) {
  std::vector<Diagnostic> bugs = bugsIn(text);
  if (!bugs.empty()) bugs = bugsIn(withAdvice(text, bugs.front()).value_or(text));
  std::vector<std::string> messages(bugs.size());
  std::ranges::transform(bugs, messages.begin(), &Diagnostic::message);
  return messages;
}

std::string kernelWith(const std::string& body, const std::string& helpers = "") {
  return "#pragma bankscope block(64)\n" + helpers +
         "__global__ void k(const int* in, int* out) {\n__shared__ int s[256]; int t = threadIdx.x;\n" + body + "\n}\n";
}

void expectOneBarrierCures(const std::string& text) {
  EXPECT_THAT(bugsIn(text), Not(IsEmpty())) << text;
  EXPECT_THAT(bugsAfterAdvice(text), IsEmpty()) << text;
}

TEST(BarrierAdvice, LeavesABranchThatSomeThreadsSkip) {
  const std::string text = test::contentsOf(test::dataPath("hazards/barrier_advice.cu"));
  EXPECT_THAT(bugsIn(text).at(0).message, HasSubstr("after line 11, before the loop's next round"));
  expectOneBarrierCures(text);
  expectOneBarrierCures(kernelWith("if (t < 40) {\ns[t] = in[t];\n}\nif (t >= 24) {\nout[t] = s[63 - t];\n}"));
}

TEST(BarrierAdvice, LeavesALoopOfUnevenTrips) {
  expectOneBarrierCures(kernelWith("for (int i = t; i < 100; i += 64) {\ns[i] = in[i];\n}\nout[t] = s[99 - t];"));
  expectOneBarrierCures(kernelWith("for (int i = t; i < 100; i += 64)\ns[i] = in[i];\nout[t] = s[99 - t];"));
}

TEST(BarrierAdvice, FindsItsWayThroughCalls) {
  const std::string helpers =
      "__device__ void put(int* s, int i) {\nif (i < 60) s[i] = i;\n}\n"
      "__device__ int get(int* s, int i) {\nreturn s[i];\n}\n"
      "__device__ int swap(int* s, int i) {\nput(s, i);\nreturn get(s, i ^ 32);\n}\n";
  expectOneBarrierCures(kernelWith("put(s, t);\nout[t] = get(s, 63 - t);", helpers));
  expectOneBarrierCures(kernelWith("out[t] = swap(s, t);", helpers));
}

TEST(BarrierAdvice, AvoidsWhatAContinueSkips) {
  expectOneBarrierCures(
      kernelWith("for (int k = 0; k < 3; ++k) {\ns[t] = in[t];\n__syncthreads();\nif (t < 8) continue;\n"
                 "out[t] += s[63 - t];\n}"));
}

TEST(BarrierAdvice, GivesAColumnWhereALineHoldsBoth) {
  expectOneBarrierCures(kernelWith("s[t] = t; out[t] = s[63 - t];"));
}

TEST(BarrierAdvice, HoldsBehindAGuardAndAnUnknownBound) {
  expectOneBarrierCures(test::contentsOf(test::dataPath("hazards/guard_hides_race.cu")));
  expectOneBarrierCures(
      kernelWith("for (int k = 0; k < in[0]; ++k) {\ns[t] = in[t];\n__syncthreads();\nout[t] += s[63 - t];\n}"));
}

TEST(BarrierAdvice, PutsAWarpBarrierWhereWholeWarpsGo) {
  expectOneBarrierCures(kernelWith("if (t < 32) {\nif (t < 16) {\ns[t] = in[t];\n}\nout[t] = s[t / 2];\n}"));
}

TEST(BarrierAdvice, NamesNoPlaceWhereThereIsNone) {
  const std::string helper = "__device__ int swap(int* s, int i) {\ns[i] = i;\nreturn s[i ^ 32];\n}\n";
  for (const std::string& text :
       {kernelWith("if (t < 32) {\ns[t] = in[t];\n} else {\nout[t] = s[t - 32];\n}"),
        kernelWith("if (t < 40) {\ns[t] = in[t];\nout[t] = s[39 - t];\n}"),
        kernelWith("out[t] = swap(s, t);\n__syncthreads();\nif (t == 0) swap(s + 64, 0);", helper),
        kernelWith("for (int k = 0; k < 3; ++k) {\ns[t % 32] = in[t];\n}"),
        kernelWith("SWAP;", "#define SWAP s[t] = t; out[t] = s[63 - t]\n")}) {
    const std::vector<Diagnostic> bugs = bugsIn(text);
    ASSERT_THAT(bugs, Not(IsEmpty())) << text;
    EXPECT_EQ(withAdvice(text, bugs.front()), std::nullopt) << text;
  }
}

std::vector<std::filesystem::path> kernelsWithBarriers() {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(test::dataPath("kernels"))) {
    if (entry.path().extension() == ".cu" &&
        test::contentsOf(entry.path()).find("__syncthreads();") != std::string::npos)
      paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

class DeletedBarrier : public testing::TestWithParam<std::filesystem::path> {};

INSTANTIATE_TEST_SUITE_P(Kernels, DeletedBarrier, testing::ValuesIn(kernelsWithBarriers()),
                         [](const auto& each) { return each.param.stem().string(); });

TEST_P(DeletedBarrier, IsPutBackWhereItCuresEveryRace) {
  constexpr std::string_view barrier = "__syncthreads()";
  const std::string text = test::contentsOf(GetParam());
  for (std::size_t at = text.find(barrier); at != std::string::npos; at = text.find(barrier, at + 1)) {
    EXPECT_THAT(bugsAfterAdvice(std::string(text).erase(at, barrier.size())), IsEmpty())
        << "without the barrier on line " << lineColumnAt(text, at).line;
  }
}

}  // namespace
}  // namespace bankscope
