#include <QPushButton>

#include "window/files/window_on_files.h"
#include "window/problems.h"

namespace bankscope {
namespace {

class Repairs : public test::WindowOnFiles {
 protected:
  /// Clicks the button, and checks that one Undo takes all of it back.
  void expectRepair(const std::string& before, const QString& button, const std::string& after) {
    user.emplace(io::WindowCall{.text = before});
    user->click(button);
    EXPECT_EQ(user->text(), after);
    EXPECT_EQ(user->lookFor(button), nullptr);
    control(Qt::Key_Z);
    EXPECT_EQ(user->text(), before);
  }
};

TEST_F(Repairs, MoveAMisplacedDotEverywhereButInComments) {
  expectRepair("__shared__ float s[64]; // thread.idx\ns[thread.idx] = 1;\ns[thread.idx.y + 32] = 2;",
               "Change thread.idx to threadIdx.x in 2 places",
               "__shared__ float s[64]; // thread.idx\ns[threadIdx.x] = 1;\ns[threadIdx.y + 32] = 2;");
}

TEST_F(Repairs, GiveAQualifierItsUnderscoresButNotAVariableOfThatName) {
  expectRepair("global void a() { __shared__ int global[32]; global[threadIdx.x] = 0; }\nglobal void b() {}",
               "Change global to __global__ in 2 places",
               "__global__ void a() { __shared__ int global[32]; global[threadIdx.x] = 0; }\n__global__ void b() {}");
}

TEST_F(Repairs, RespellANameButNotAMemberNorAnotherFunctionsVariable) {
  const std::string others = "struct P { int strde; };\n__device__ int f(P p) { int strde = p.strde; return strde; }\n";
  expectRepair(
      others + "__global__ void k() { __shared__ int s[99]; int stride = 2; s[threadIdx.x * strde + strde] = 0; }",
      "Change strde to stride in 2 places",
      others + "__global__ void k() { __shared__ int s[99]; int stride = 2; s[threadIdx.x * stride + stride] = 0; }");
}

TEST_F(Repairs, RespellABarrierAndATypographicMinus) {
  expectRepair("__shared__ int s[32];\ns[threadIdx.x] = 0;\nsyncthreads();\n", "Change syncthreads to __syncthreads",
               "__shared__ int s[32];\ns[threadIdx.x] = 0;\n__syncthreads();\n");
  expectRepair("63 − lane − 1", "Change − to - in 2 places", "63 - lane - 1");
}

constexpr auto reductionHead = R"(#pragma bankscope block(128)
__global__ void sum(float* data) {
    __shared__ float s[128];
    const int t = threadIdx.x;
    s[t] = data[t]; // load
    __syncthreads();
    for (int d = 64; d > 0; d /= 2) {
        if (t < d)
            s[t] += s[t + d];
)";
constexpr auto reductionTail = "    }\n    data[t] = s[0];\n}\n";

TEST_F(Repairs, InsertAMissingBarrierWithTheIndentationOfItsBlock) {
  expectRepair(std::string(reductionHead) + reductionTail, "Insert __syncthreads() after line 9",
               std::string(reductionHead) + "        __syncthreads();\n" + reductionTail);
}

TEST_F(Repairs, ReachIntoAHeaderAndWorkByKeys) {
  write("k.cu", "#pragma bankscope block(64)\n#include \"turn.cuh\"\n__global__ void k(int* out) { turn(out); }\n");
  write("turn.cuh",
        "__device__ void turn(int* out) {\r\n\t__shared__ int s[64];\r\n\ts[threadIdx.x] = 1;\r\n"
        "\tout[threadIdx.x] = s[63 - threadIdx.x];\r\n}\r\n");
  open("k.cu");
  user->find<QPushButton>("Insert __syncthreads() after line 3 of turn.cuh").setFocus();
  user->press(Qt::Key_Space);
  EXPECT_THAT(header().bytes(), testing::HasSubstr("= 1;\r\n\t__syncthreads();\r\n\tout"));
  EXPECT_TRUE(problemsOf(user->session()).empty());
  control(Qt::Key_Z);
  EXPECT_FALSE(user->window().document().isModified());
}

}  // namespace
}  // namespace bankscope
