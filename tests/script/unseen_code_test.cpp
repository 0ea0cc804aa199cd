#include <gmock/gmock.h>

#include "script/run_helpers.h"

namespace bankscope::test {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long scripts are split over lines.

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

struct Script {
  const char* body;
  const char* above = "";
  const char* below = "";
};

/// The kernel ends with a store whose stride is `p`, which starts as 1.
Trace traceWith(const Script& script) {
  return run(std::string("// bankscope: block(32)\n#include <lib.h>\n") + script.above +
             "\n__global__ void k(float* g, int n) {\n__shared__ float s[2048]; int p = 1;\n" + script.body +
             "\ns[threadIdx.x * p] = 0;\n}\n" + script.below)
      .trace;
}

void expectUnknownStride(std::initializer_list<Script> scripts) {
  for (const Script& script : scripts) {
    const Trace trace = traceWith(script);
    EXPECT_FALSE(trace.complete) << script.body << script.below;
    EXPECT_THAT(sitesOf(trace), Contains("store 4 s[threadIdx.x * p] x0 unknown")) << script.body << script.below;
    EXPECT_EQ(outcomeOf(trace.diagnostics), Outcome::Done) << messagesOf(trace);
  }
}

void expectComplete(std::initializer_list<Script> scripts) {
  for (const Script& script : scripts) {
    const Trace trace = traceWith(script);
    EXPECT_TRUE(trace.complete) << script.body << script.below << "\n" << messagesOf(trace);
    EXPECT_EQ(outcomeOf(trace.diagnostics), Outcome::Done) << messagesOf(trace);
    EXPECT_THAT(sitesOf(trace), Contains("store 4 s[threadIdx.x * p] x1")) << script.body;
  }
}

TEST(UnseenFunctions, MayChangeWhatTheyCanReach) {
  expectUnknownStride({
      {"int q = lib::divide(p, 7);"},
      {"lib::Divider d(7); g[0] = d.divide(p, 7);"},
      {"lib::Divider d(p, n);"},
      {"g[0] = pick(&p);"},
      {"int* a = &p; int** b = &a; g[0] = pick(b);"},
      {"Holder h{&p}; g[0] = pick(Holder{h});", "struct Holder { int* at; };"},
      {"Pitch x{1}; g[0] = x.grow(); p = x.value;", "struct Pitch { int value; __device__ int grow(); };"},
      {"lib::repeat<4>([&] { p *= 2; });"},
      {"auto grow = [&] { ++p; }; lib::repeat<4>([&] { grow(); });"},
      {"read(p);", "template <class... A> __device__ void read(A&... a) { lib::fill(a...); }"},
      {"int q = 1; lib::bump(n ? q : p);"},
      {"lib::bump(++p);"},
      {"lib::Counter c{&p, 4}; p = 2; c.bump();"},
      {"lib::Counter c; c.at = &p; c.bump();"},
      {R"(asm volatile("st.u32 [%0], 32;" :: "l"(&p) : "memory");)"},
      {"int a = 1, b = 2; p = *(n ? &a : &b);"},
      {"int a = 1, b = 1; *(n ? &a : &b) = 2; p = b;"},
      {"g[0] = set(p);", "__device__ int set(int&);"},
      {"__shared__ int held; held = 1; g[0] = bump(held); p = held;"},
      {"int a = 1, b = 1; *(n ? &a : &b) = 2; p = a * b;"},
      {"int a = 1, b = 1; int* at[] = {&a, &b}; *at[n] = 2; p = b;"},
      {"int a = 1, b = 1; int* at; if (n) at = &a; else at = &b; *at = 2; p = a;"},
  });
  EXPECT_THAT(messagesOf(traceWith({"g[0] = pick(p);"})),
              HasSubstr("'p', which 'pick' may take by reference and change"));
}

TEST(UnseenFunctions, LeaveAloneWhatTheyCannotChange) {
  expectComplete({
      {"g[0] = pick(p + 1, threadIdx.x, blockDim);"},
      {"const int q = 1; const int& r = p; const int t[] = {1}; g[0] = pick(q, r, t); p = q * t[0];"},
      {"g[0] = get(p) + peek(p);", "__device__ int get(int); __device__ int peek(const int&);"},
      {"g[0] = __float2half(p) + std::lerp(p, p, p) + lrintf(p) + index_t(p); printf(\"%d\", p);"},
      {"lib::repeat<4>([&] { g[p] = 0; });"},
      {"log(p, 2);", "template <class... A> __device__ void log(const A&... a) { printf(\"\", a...); }"},
      {"ignore(p, 2, g);", "template <class... A> __device__ void ignore(A&&...) {}"},
      {"note(\"%d\", p);", "__device__ void note(const char*, ...) {}"},
      {"g[0] = cub::Sum()(g[1], g[2]) + cub::LaneId();"},
  });
}

TEST(UnseenTypes, MayChangeAVariableThroughAnOperatorOrAConstructor) {
  expectUnknownStride({
      {"lib::Reader in; in >> p;"},
      {"lib::Reader in; int q; if (in >> q >> p) g[0] = q;"},
      {"lib::reader() >> p;"},
      {"Reader in{}; in >> p;", "struct Reader { int at; };"},
      {"lib::Archive in; int q = 0; in & p & q;"},
      {"lib::Sink out; out << &p;"},
      {"lib::Doubler twice(p);"},
      {"lib::Doubler twice{p};"},
      {"Doubler(p).run();", "using Doubler = lib::Doubler;"},
      {"lib::Counter c(p); p = 2; c.bump();"},
      {"lib::Counter c(p, 4); p = 2; c.bump();"},
      {"lib::Counter c = p; c.bump();"},
      {"bump(p);", "__device__ void bump(lib::Counter c) { c.add(1); }"},
  });
  EXPECT_THAT(messagesOf(traceWith({"lib::Doubler twice(p);"})), HasSubstr("may take by reference and change"));
  for (const char* body : {"lib::Reader in; in >> s[0];", "lib::Atomic first(s[0]); first.add(1);"})
    EXPECT_THAT(problemsOf(traceWith({body})), Contains("warning unsupported")) << body;
}

TEST(UnseenTypes, ThatActAsNumbersChangeNothing) {
  expectComplete({
      {"lib::Word w = p; g[0] = w * p + (w << p) + (w & p) + (lib::Word)p + static_cast<lib::Word>(p);"},
      {"lib::index_t i(p); g[0] = i + Real(p);", "using Real = lib::real_t;"},
      {"g[0] = words[n] >> p;"},
      {"const int q = 1; lib::Word w(q); g[0] = w >> q; p = q;"},
      {"lib::Log out; out << p << 1;"},
  });
}

TEST(Variables, WhoseAddressBecomesANumberAreUnknown) {
  expectUnknownStride({
      {"lib::poke((size_t)&p);"},
      {"const auto at = reinterpret_cast<uintptr_t>(&p); p = 2; lib::poke(at + 0);"},
      {"lib::poke((lib::Address)&p);"},
      {"*(int*)(size_t)&p = 32;"},
      {"int* at = &p; lib::poke((size_t)&at);"},
  });
  EXPECT_FALSE(traceWith({"float* at = s; lib::poke((size_t)&at);"}).complete);
  expectComplete({{"int* at = &p; g[0] = bool(at) + sizeof((size_t)at) + (size_t)g % 16;"}});
}

TEST(UnseenFunctions, ThatMayBeBarriersChangeNoCount) {
  const Trace trace = traceWith({"lib::wait_for_flag(g);"});
  EXPECT_THAT(problemsOf(trace), ElementsAre("note races-unchecked"));
  EXPECT_TRUE(trace.complete);
}

TEST(UnseenFunctions, AreReportedIfTheyReachSharedMemory) {
  for (const Script& script : std::initializer_list<Script>{
           {"g[0] = cub::WarpScan<float>().Sum(1.f);"},
           {"using Sum = cub::BlockReduce<float, 32>; Sum sum; g[0] = sum.Sum(1.f);"},
           {"View v{s}; use(&v);", "struct View { float* at; };"},
           {"float* rows[] = {g, s}; use(rows);"},
           {"float* row = s; lib::repeat<4>([=](int i) { row[i] = 0; });"},
           {"lib::repeat<4>(clear);", "__device__ void clear(int i) { __shared__ int t[4]; t[i] = 0; }"},
           {"g[0] = ns::sum<Op>(1.f);",
            "__device__ float* scratch() { __shared__ float t[32]; return t; }\n"
            "namespace ns { template <template <class> class F> __device__ float sum(float v) { return scratch()[0]; } "
            "}"},
           {"((View*)g)[0] = View{s};", "struct View { float* at; };"},
       }) {
    const Trace trace = traceWith(script);
    EXPECT_FALSE(trace.complete) << script.body;
    EXPECT_THAT(problemsOf(trace), Contains("warning unsupported")) << script.body;
  }
}

TEST(Pointers, ThatMayBeSharedAreNeverDropped) {
  for (const Script& script : std::initializer_list<Script>{
           {"float* b[] = {g, s}; float* at = b[n]; at[7] = 1;"},
           {"float* b[] = {g, g}; b[n] = s; float* at = b[0]; at[7] = 1;"},
           {"float* b[] = {g, s}; float* at = b[threadIdx.x < 5 ? 0 : n]; at[7] = 1;"},
           {"View b[] = {{g}, {s}}; View v = b[n]; float* at = v.at; at[7] = 1;", "struct View { float* at; };"},
           {"size_t b[] = {0, (size_t)s}; float* at = (float*)b[n]; at[7] = 1;"},
           {"__shared__ float* b[2]; b[n] = s; float* at = b[0]; at[7] = 1;"},
           {"table = s; float* at = table; at[7] = 1;", "__device__ float* table = nullptr;"},
           {"View a{g}, b{s}; View v = n ? b : a; float* at = v.at; at[7] = 1;", "struct View { float* at; };"},
           {"float *a = g, *b = s; float*& at = n ? b : a; at[7] = 1;"},
           {"float* at; lib::getSmem(&at); at[7] = 1;"},
           {"float* at = lib::scratch<float>(); at[7] = 1;"},
           {"lib::Word* all = lib::scratch(); float* at = (float*)(all + 1); at[7] = 1;"},
           {"lib::SharedProxy<float> proxy; auto at = proxy.get(); at[7] = 1;"},
           {"float* at = (float*)__cvta_shared_to_generic(n); at[7] = 1;"},
       }) {
    const Trace trace = traceWith(script);
    EXPECT_FALSE(trace.complete) << script.body;
    EXPECT_THAT(sitesOf(trace), Contains("store 4 at[7] x0 unknown")) << script.body;
  }
  for (const char* body : {"smem[7] = 1;", "float* at = g; if (n) at = lib::scratch(); at[7] = 1;",
                           "float* at = lib::scratch(); if (n) at = g; at[7] = 1;",
                           "float* at = lib::scratch(); for (int i = 0; i < n; ++i) ++at; at[7] = 1;",
                           "float* at = n ? g : (float*)lib::scratch(); at[7] = 1;"})
    EXPECT_FALSE(traceWith({body}).complete) << body;
  expectComplete(
      {{"float* at = lib::row(g, n); at[7] = 1; g[lib::rank()] = 0;"}, {"float* b[] = {g, g + 1}; b[n][0] = 1;"}});
}

TEST(Pointers, FromASpecializationThatIsNotChosenYetAskForTheTemplateArguments) {
  const ScriptRun result = run(R"(// bankscope: block(32)
template <class T> struct Pool;
template <> struct Pool<float> { __device__ float* get() { extern __shared__ float all[]; return all; } };
template <class T> __global__ void k(T* g) { Pool<T> pool; T* a = pool.get(); T* b = a + 32; b[threadIdx.x] = (g + 1)[0]; })");
  EXPECT_FALSE(result.trace.complete);
  EXPECT_EQ(outcomeOf(result.trace.diagnostics), Outcome::Done);
  EXPECT_THAT(sitesOf(result.trace), ElementsAre("store 4 b[threadIdx.x] x0 unknown"));
  EXPECT_THAT(messagesOf(result.trace), HasSubstr("give it with kernel(k<T>)"));
  ASSERT_EQ(result.outline.missing.size(), 1U);
  EXPECT_EQ(result.outline.missing[0].kind, MissingOutline::Kind::TemplateArguments);
}

TEST(UnknownBounds, HideNoAccessOfALaterRound) {
  for (const char* body : {
           "float* at = g; for (int i = 0; i < n; ++i) { at[7] = 1; at = s; }",
           "float *at = g, *b = g, *c = g; for (int i = 0; i < n; ++i) { at[7] = 1; at = b; b = c; c = s; }",
           "for (int i = 0; i < n; ++i) { float* at = i % 2 ? s : g; at[7] = 1; }",
           "float* at = s; for (int i = 0; i < n; ++i) if (i > 0) at[7] = 1;",
           "float* at = g; do { at[7] = 1; at = s; } while (g[0] > 0);",
           "float* at = g; while (true) { at[7] = 1; at = s; if (g[0] > 0) break; }",
       }) {
    const Trace trace = traceWith({body});
    EXPECT_FALSE(trace.complete) << body;
    EXPECT_THAT(sitesOf(trace), Contains(testing::StartsWith("store 4 at[7]"))) << body;
  }
}

TEST(UnknownBounds, HideNoChangeInALaterRound) {
  expectUnknownStride({
      {"for (int i = 0; i < n; ++i) if (i > 0) p = 32;"},
      {"for (p = 0; p < n; ++p) g[p] = 0;"},
      {"bool seen = false; for (int i = 0; i < n; ++i) { if (seen) p = 32; if (i == 5) seen = true; }"},
      {"int q = 0, *a = &q, *b = &q; for (int i = 0; i < n; ++i) { *a = 2; a = b; b = &p; }"},
      {"for (int i = 0; i < n; ++i) for (int j = 0; j < i; ++j) ++p;"},
  });
  EXPECT_FALSE(traceWith({"for (int i = 0; i < n; ++i) if (i == 5) return;"}).complete);
  EXPECT_THAT(problemsOf(traceWith({"for (int i = 0; i < n; ++i) g[i] = sum(i);",
                                    "__device__ int sum(int i) { return i == 0 ? 0 : i + sum(i - 1); }"})),
              ElementsAre("warning unsupported"));
  expectComplete({
      {"float sum = 0; for (int i = threadIdx.x; i < n; i += blockDim.x * p) if (i > 9) sum += g[i * p];"},
      {"float *a = g, *b = g + n; for (int i = 0; i < n; ++i) { a[i] = b[p]; swap(a, b); __syncthreads(); }"},
  });
}

TEST(Variables, ThatOtherCodeChangesAreUnknown) {
  expectUnknownStride({
      {"p = c;", "__constant__ int c = 1;", "void set(int v) { cudaMemcpyToSymbol(c, &v, 4); }"},
      {"p = c;", "__constant__ int c = 1;", "void set(int v) { cudaMemcpyToSymbol(\"c\", &v, 4); }"},
      {"p = c[1];", "__constant__ int c[2] = {1, 1};", "void set(int* v) { upload(c, v); }"},
      {"p = c.x;", "__device__ int2 c = {1, 1};", "void set(void* at) { cudaGetSymbolAddress(&at, c); }"},
      {"p = c;", "__constant__ int c = 1;",
       "void put(const int& to) { cudaMemcpyToSymbol(to, data, 4); } void set() { put(c); }"},
      {"p = c;", "__managed__ int c = 1;", "int main() { c = 32; }"},
      {"p = c;", "__managed__ int c = 1;", "int main() { int& r = c; r = 2; }"},
      {"p = c;", "__managed__ int c = 1;", "int main() { std::cin >> c; }"},
      {"p = c;", "__managed__ int c = 1;", "int main() { c = *new int(2); }"},
      {"p = c;", "__device__ int c = 1;", "__global__ void prepare() { atomicAdd(&c, 1); }"},
  });
  const ScriptOptions given{.settings = {{"block", "32"}}, .definitions = {{"c", "2"}}};
  const Trace trace = run("__managed__ int c = 1; __global__ void k() { __shared__ int s[64]; s[threadIdx.x * c]; }"
                          "int main() { c = 32; }",
                          given)
                          .trace;
  EXPECT_EQ(indicesOf(trace, 0)[1], 2);
}

TEST(Variables, ThatOtherCodeOnlyReadsKeepTheirValues) {
  expectComplete({
      {"p = c;", "__managed__ int c = 1;", "int main() { int d = c + 1; printf(\"%d\", c); return d; }"},
      {"p = at(c, 1);", "__constant__ int c[2] = {1, 1}; __device__ int at(int* t, int i) { return t[i]; }",
       "void get(int* v) { cudaMemcpyFromSymbol(v, c, sizeof(c)); }"},
      {"p = at(c, 1);", "__device__ int c[2] = {1, 1}; __device__ int at(const int* t, int i) { return t[i]; }"},
  });
}

/// The stride that the host's launch hands the kernel, or 0 if it is unknown.
int launchedStride(const std::string& host) {
  const Trace trace =
      run("__global__ void k(int p) { __shared__ int s[2048]; s[threadIdx.x * p] = 0; }\n" + host).trace;
  EXPECT_EQ(trace.complete, !trace.requests.empty()) << host;
  return trace.requests.empty() ? 0 : indicesOf(trace, 0)[1];
}

TEST(HostCode, ForgetsWhatUnseenCodeMayChange) {
  for (const char* host : {"int main() { int p = 2; configure(p); k<<<1, 32>>>(p); }",
                           "int main() { int p = 2; if (!options.get(\"p\", p)) return 1; k<<<1, 32>>>(p); }",
                           "int main() { int p = 2; std::cin >> p; k<<<1, 32>>>(p); }",
                           "int main() { int p = 2; Tuner tuner(p); k<<<1, 32>>>(p); }",
                           "int main() { int p = 2; onStart([&] { p = 3; }); k<<<1, 32>>>(p); }",
                           "int main(int n) { int p = 2; for (int i = 0; i < n; ++i) if (i) p = 3; k<<<1, 32>>>(p); }",
                           "int p = 2; int main(int n) { if (n > 1) p = 3; k<<<1, 32>>>(p); }",
                           "int p = 2; void tune() { p = 33; } void go() { k<<<1, 32>>>(p); }",
                           "int p = 2; void go() { k<<<1, 32>>>(p); } void other() { p = 5; j<<<1, 1>>>(); }"})
    EXPECT_EQ(launchedStride(host), 0) << host;
  EXPECT_EQ(launchedStride("int p = 2; void go() { k<<<1, 32>>>(p); } int main() { p = 3; go(); }"), 3);
  EXPECT_EQ(launchedStride("int main() { int p = 2; float* d; cudaMalloc(&d, p); std::vector<int> v(p, 0); v.resize(p);"
                           "vector<int> w(p); std::cout << p;"
                           "TORCH_CHECK(p > 0, p); fprintf(stderr, \"%d\", p); k<<<1, 32>>>(p); }"),
            2);
}

TEST(HostCode, TakesNoRoundThatMaySkipItsLaunchForTheFirst) {
  const auto inLoop = [](const std::string& body) {
    return "void go(int p) { k<<<1, 32>>>(p); } int main(int n) { for (int p = 2; p < 9; ++p) { " + body + " } }";
  };
  for (const char* body : {"if (p == n) k<<<1, 32>>>(p);", "if (p < n) continue; k<<<1, 32>>>(p);",
                           "if (p == n) go(p);", "switch (n - p) { case 0: go(p); }", "if (p == n) go(p); else go(1);"})
    EXPECT_EQ(launchedStride(inLoop(body)), 0) << body;
  EXPECT_EQ(launchedStride("int main(int n) { for (int p = 2; p < n; ++p) if (p * p > n) k<<<1, 32>>>(p); }"), 0);
  EXPECT_EQ(launchedStride(inLoop("go(p); if (p == n) break;")), 2);
  EXPECT_EQ(launchedStride(inLoop("if (p == n) go(5);")), 5);
  EXPECT_EQ(launchedStride("int main(int n) { for (int p = 2; p < n; ++p) k<<<1, 32>>>(p); }"), 2);
  EXPECT_TRUE(run("__global__ void k() { __shared__ int s[2048]; s[threadIdx.x] = 0; }\n"
                  "int main(int n) { for (int b = 32; b < 999; b *= 2) if (b >= n) k<<<1, b>>>(); }")
                  .trace.launch.isBlockGuessed);
}

// The arms are those that `nvcc -E` leaves for sm_90 and for the host.
TEST(TargetMacros, ChooseTheArmOfTheGpuOrOfTheHost) {
  const auto strideAfter = [](const Script& script) {
    const Trace trace = traceWith(script);
    EXPECT_THAT(problemsOf(trace), ElementsAre()) << script.body << messagesOf(trace);
    return trace.requests.empty() ? 0 : indicesOf(trace, 0)[1];
  };
  EXPECT_EQ(strideAfter({"NV_IF_TARGET(NV_PROVIDES_SM_80, (int a = 1, b = 1; p = a + b;), (p = 3;));"}), 2);
  EXPECT_EQ(strideAfter({"NV_IF_TARGET(NV_IS_EXACTLY_SM_80, (p = 2;), (p = 3;))"}), 3);
  EXPECT_EQ(strideAfter({"NV_IF_TARGET(NV_PROVIDES_SM_100, (return;)) NV_IF_TARGET(NV_IS_DEVICE, p = 4;)"}), 4);
  EXPECT_EQ(
      strideAfter({"NV_DISPATCH_TARGET(NV_IS_HOST, (p = 2;), NV_PROVIDES_SM_90, (p = 5;), NV_ANY_TARGET, (p = 3;))"}),
      5);
  const char* side = "__host__ __device__ int side() { NV_IF_ELSE_TARGET(NV_IS_HOST, (return 6;), (return 7;)) }";
  EXPECT_EQ(strideAfter({"p = side();", side}), 7);
  EXPECT_EQ(launchedStride(std::string(side) + "int main() { k<<<1, 32>>>(side()); }"), 6);
  expectUnknownStride({{"NV_IF_TARGET(NV_HAS_FEATURE_SM_90a, (p = 2;))"}});
}

TEST(Textures, HoldData) {
  expectUnknownStride({{"p = tex1Dfetch<int>(n, p);"},
                       {"p = tex2D<uchar4>(n, 0, 0).y;"},
                       {"surf2Dread(&p, n, 0, 0);"},
                       {"p = tex2D(image, 0, 0);", "texture<int, 2> image;"}});
  EXPECT_THAT(problemsOf(traceWith({"cudaTextureObject_t t = n; p = tex3D<int>(t, 0, 0, 0);"})),
              ElementsAre("note unknown-value"));
  expectComplete({{"float4 v = tex2DLod<float4>(n, p, p, 0); surf2Dwrite(v, n, p, p);"}});
}

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace bankscope::test
