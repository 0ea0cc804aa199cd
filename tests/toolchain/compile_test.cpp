// Source through the real nvcc. A run of nvcc and nvdisasm takes a second, so each one here checks several things.

#include <QRegularExpression>

#include "toolchain/project.h"

namespace bankscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Compile, OnlyAChangeToTheCodeOrAHeaderRunsNvccAgain) {
  SKIP_WITHOUT_COMPILER();
  Project project;
  project.watchNvcc();
  project.add("include/stride.h", "#define STRIDE 2\n");
  const std::string text = "#include \"stride.h\"\n" + storingWithStride("STRIDE * n");
  const auto stores = [&](const std::string& settings) {
    return exactWavefronts(
        project.compile("// bankscope: " + settings + '\n' + text, {.includeFolders = {project.path("include")}}));
  };
  EXPECT_EQ(stores("arg(n, 1)"), 2);
  EXPECT_EQ(stores("arg(1, 4) grid(1000)"), 8);
  EXPECT_EQ(project.nvccRuns().size(), 1);

  // Neither the header's size nor its time gives the change away.
  const auto time = std::filesystem::last_write_time(project.path("include/stride.h"));
  std::filesystem::last_write_time(project.add("include/stride.h", "#define STRIDE 4\n"), time);
  EXPECT_EQ(stores("arg(n, 1)"), 4);
  // A new header beside the script comes before the one under -I.
  project.add("stride.h", "#define STRIDE 2\n");
  EXPECT_EQ(stores("arg(n, 1)"), 2);
  EXPECT_EQ(project.nvccRuns().size(), 3);
}

TEST(Compile, NothingFromADocumentOrANameReachesNvccsShell) {
  SKIP_WITHOUT_COMPILER();
  Project project;
  project.watchNvcc();
  const ScopedVariable mark("BANKSCOPE_MARK", project.path("mark"));
  const std::string command = "$(touch $BANKSCOPE_MARK)`touch $BANKSCOPE_MARK`; '";
  const std::string name = fmt::format("own {0}/k {0}.cu", command);
  project.add(name, "");
  project.add(fmt::format("own {0}/near {0}.h", command), "__device__ void put(float* p, float v) { *p = v; }\n");
  project.add(fmt::format("far {0}/far.h", command), "constexpr int far = 2;\n");
  project.add(fmt::format("listed {0}/listed.h", command), "constexpr int listed = LISTED;\n");
  project.tools.compileCommands = project.add(
      "compile_commands.json",
      fmt::format(R"([{{"directory": "{0}", "file": "{1}", "arguments": ["nvcc {2}", "-Ilisted {2}", "-DLISTED=4",
                      "-DALSO={2}", "-Xcompiler", "{2}", "-ccbin={2}", "-std=c++17{2}", "-c", "{1}"]}}])",
                  project.path("").string(), name, command));
  const ScopedVariable temporary("TMPDIR", project.add("temporary " + command + "/file", "").parent_path());
  const Analysis analysis =
      project.compile(fmt::format("#include \"near {0}.h\"\n#include <far.h>\n#include <listed.h>\n"
                                  "template <int N> __global__ void k(float* data) {{\n"
                                  "  __shared__ float s[1024];\n"
                                  "  put(&s[threadIdx.x * far * listed * N], data[0]);\n"
                                  "  __syncthreads();\n"
                                  "  data[threadIdx.x] = s[0];\n}}\n#line 1 \"{0}\"\n",
                                  command),
                      {.settings = {{"block", "32"}, {"kernel", fmt::format("k<sizeof(\"{}\") ? 2 : 0>", command)}},
                       .definitions = {{"TEXT", '"' + command + '"'}},
                       .includeFolders = {project.path("far " + command)}},
                      name);

  EXPECT_EQ(exactWavefronts(analysis), 16);
  EXPECT_FALSE(std::filesystem::exists(project.path("mark")));
  ASSERT_EQ(project.nvccRuns().size(), 1);
  EXPECT_THAT(project.nvccRuns().front().toStdString(), testing::MatchesRegex("[-A-Za-z0-9_/.,= ]+"));
  const Trace& trace = analysis.compiled.trace;
  ASSERT_FALSE(trace.sites.empty());
  EXPECT_EQ(trace.sources.fileNameOf(trace.sites.front().location),
            project.path(fmt::format("own {0}/near {0}.h", command)));
  EXPECT_EQ(trace.sources.inScript(trace.sites.front().location).value_or(Location{}).line, 6);
}

constexpr const char* severalKernels = R"(constexpr int PAD = 0;
#define SCALE 1
namespace tiles {
template <class T, int N, int M = 1> static __global__ void fill(T* data, float factor) {
  __shared__ T s[2048];
  s[int(threadIdx.x * factor) * (N + PAD) * M * SCALE] = data[0];
  __syncthreads();
  data[threadIdx.x] = s[0];
}
}
__global__ void twin(float* data) { __shared__ float s[64]; s[threadIdx.x * 2] = *data; __syncthreads(); *data = s[0]; }
__global__ void twin(const int* in, int* out) { __shared__ int s[128]; s[threadIdx.x * 4] = *in; __syncthreads(); *out = s[0]; }
void launch(float* data) {
  tiles::fill<float, 4><<<1, 32>>>(data, 2.f);
  tiles::fill<float, 2><<<1, 32>>>(data, 1.f);
})";

TEST(Compile, BuildsTheKernelThatIsMeant) {
  SKIP_WITHOUT_COMPILER();
  const Project project;
  const Analysis launched = project.compile(severalKernels);
  EXPECT_EQ(exactWavefronts(launched), 8);
  EXPECT_EQ(launched.written.report.totals[OpGroup::Store].wavefronts, 8);
  EXPECT_THAT(launched.outline.kernels, ElementsAre("fill", "twin(float*)", "twin(const int*, int*)"));

  const auto chosen = [&](const char* kernel) {
    return project.compile(severalKernels, {.settings = {{"kernel", kernel}, {"block", "32"}}});
  };
  EXPECT_THAT(problemsOf(chosen("twin")), AllOf(HasSubstr("setting: choose one"), HasSubstr("twin(float*)")));
  EXPECT_THAT(problemsOf(chosen("fill<Nothing>")), HasSubstr("needs the template's arguments"));
  EXPECT_THAT(problemsOf(chosen("other")), HasSubstr("there is no kernel 'other'"));
  const Analysis second = chosen("twin(const int *, int *)");
  EXPECT_EQ(exactWavefronts(second), 4);
  EXPECT_EQ(second.written.report.totals[OpGroup::Store].wavefronts, 4);
}

TEST(Compile, BuildsAnInstanceThatNothingLaunchesWithWhatDashDOverrides) {
  SKIP_WITHOUT_COMPILER();
  const Analysis analysis = Project().compile(
      severalKernels,
      {.settings = {{"kernel", "fill<int, PAD + 2>"}, {"arg", "factor, 1"}, {"arch", "sm_75"}, {"block", "32"}},
       .definitions = {{"PAD", "3"}, {"SCALE", "2"}}});
  EXPECT_EQ(exactWavefronts(analysis), 16);
  EXPECT_EQ(analysis.launch().arch.capability, (Capability{7, 5}));
}

TEST(Compile, KeepsTheAccessesOfAFragment) {
  SKIP_WITHOUT_COMPILER();
  const Analysis analysis = Project().compile(R"(#pragma bankscope block(32) arg(step, 8)
__shared__ float unread[1024], unwritten[1024];
const int strides[2] = {2, 4};
int twice = tid * 2;
float get(int stride) { return unwritten[lane * stride]; }
unread[twice] = in[tid];
unwritten[tid * 32];
#pragma unroll 1
for (int k = 0; k < 2; ++k) { float unused = get(strides[k]); }
sum += unwritten[tid * step])");
  EXPECT_EQ(exactWavefronts(analysis), 2);
  EXPECT_EQ(exactWavefronts(analysis, OpGroup::Load), 32 + 2 + 4 + 8);
  std::vector<int> lines;
  lines.reserve(analysis.compiled.trace.sites.size());
  for (const Site& site : analysis.compiled.trace.sites) lines.push_back(site.location.line);
  EXPECT_THAT(lines, testing::UnorderedElementsAre(5, 6, 7, 10));
}

TEST(Compile, WrapsAnIndexExpression) {
  SKIP_WITHOUT_COMPILER();
  // Lanes 0 to 15 take words 0, 32 and 64, which are all in bank 0.
  const Analysis analysis = Project().compile("if (lane < 16) a[{0, 32, _, 64}[lane % 4]] += 1");
  EXPECT_EQ(exactWavefronts(analysis), 3);
  EXPECT_EQ(exactWavefronts(analysis, OpGroup::Load), 3);
  EXPECT_EQ(problemsOf(analysis), "");
  EXPECT_THAT(problemsOf(Project().compile("lane *")), HasSubstr("k.cu:1 syntax: "));
}

TEST(Compile, ErrorsStandAtTheirLines) {
  SKIP_WITHOUT_COMPILER();
  const Project project;
  project.add("deep.h", "#define SIZE 4\ntemplate <class T> __device__ int size(T t) { return t.size; }\n");
  const Analysis analysis = project.compile(
      "#pragma bankscope \\\n block(32)\r\n#include \"deep.h\"\n__global__ void k() {\n  size(1);\n  x = 1;\n}");
  EXPECT_EQ(analysis.outcome(), Outcome::Broken);
  EXPECT_THAT(problemsOf(analysis),
              AllOf(HasSubstr("k.cu:6 compile: identifier \"x\" is undefined"), HasSubstr("deep.h:2 compile: "),
                    HasSubstr("k.cu:5 compile: this line leads")));
  EXPECT_THAT(problemsOf(project.compile("\n#include <absent.h>\n")), HasSubstr("k.cu:2 compile: absent.h"));
  // nvcc would only warn, and build with the header's value.
  EXPECT_THAT(problemsOf(project.compile("#include \"deep.h\"\n#error stop", {.definitions = {{"SIZE", "8"}}})),
              HasSubstr("deep.h:1 setting: -D cannot override 'SIZE'"));
}

TEST(Compile, RefusesAGpuThatTheToolkitOrTheReaderLacks) {
  Project project;
  project.replaceTool("nvdisasm", "");
  project.replaceTool("nvcc", "echo \"nvcc fatal   : Unsupported gpu architecture 'compute_120'\" >&2; exit 1");
  EXPECT_THAT(problemsOf(project.compile("lane", {.settings = {{"arch", "sm_120"}}})),
              HasSubstr("toolchain: nvcc failed: Unsupported gpu architecture 'compute_120'"));
  EXPECT_THAT(problemsOf(project.compile("lane", {.settings = {{"arch", "V100"}}})),
              HasSubstr("toolchain: machine code is read only for sm_75"));
}

}  // namespace
}  // namespace bankscope::test
