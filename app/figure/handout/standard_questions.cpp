#include "figure/handout/standard_questions.h"

#include <fmt/format.h>

namespace bankscope {
namespace {

struct Range {
  int from = 0;
  int to = 0;
};

/// Each question has two numbers, `P` and `Q`.
SourceFile standardScript(const char* name, Range p, Range q, const char* array, const char* access) {
  return {name, fmt::format("#pragma bankscope block(32) slider(P, {0}, {1}) slider(Q, {2}, {3})\n"
                            "constexpr int P = {0};\nconstexpr int Q = {2};\n__shared__ {4};\n{5};\n",
                            p.from, p.to, q.from, q.to, array, access)};
}

}  // namespace

std::vector<SourceFile> standardQuestions() {
  return {standardScript("stride", {2, 14}, {1, 15}, "float a[512]", "float x = a[lane * P + Q]"),
          standardScript("broadcast", {2, 4}, {2, 24}, "float a[512]", "float x = a[lane / P * Q]"),
          standardScript("inactive lanes", {17, 30}, {2, 14}, "float a[512]", "if (lane < P) a[lane * Q] = 0"),
          standardScript("tile", {12, 40}, {1, 4}, "float tile[4][P]", "float x = tile[lane / 8][lane % 8 + Q]"),
          standardScript("swizzle", {8, 20}, {1, 15}, "float tile[32][32]", "float x = tile[lane][(lane % P) ^ Q]"),
          standardScript("doubles", {1, 7}, {1, 15}, "double d[256]", "double x = d[lane * P + Q]")};
}

}  // namespace bankscope
