#include <fmt/format.h>
#include <gmock/gmock.h>

#include "script/run_helpers.h"

namespace bankscope::test {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long scripts are split over lines.

/// Each ends in an access that C++'s rules send to `s[2 * lane + 1]`.
void expectOddWords(std::initializer_list<const char*> fragments) {
  for (const char* fragment : fragments)
    EXPECT_EQ(lastIndices(fragment), byLane([](int lane) { return 2 * lane + 1; })) << fragment;
}

TEST(Language, Preprocessor) {
  expectOddWords({
      "#define AT(i) ((i) * 2 + \\\n 1)\ns[AT(lane)];",
      "#define CAT(a, b) a##b\nint v2 = 2;\ns[CAT(la, ne) * CAT(v, 2) + 1];",
      "#define SUM(first, ...) (first + add(__VA_ARGS__))\nint add(int a, int b) { return a + b; }\ns[SUM(1, lane, "
      "lane)];",
      "#define F(x) x * 2\n#define G F\ns[G(lane) + 1];",
      "int n = 1;\n#define n (n + 2 * lane)\ns[n];",
      "#if __CUDA_ARCH__ >= 800 && defined(__CUDACC__) && !defined NOTHING\n#define K 2\n#else\n#define K "
      "3\n#endif\ns[K * lane + 1];",
      "#pragma bankscope arch(sm_70)\n#if __CUDA_ARCH__ >= 800\n#define K 3\n#elif __CUDA_ARCH__ == 700\n#define K "
      "2\n#endif\ns[K * lane + 1];",
      "#if 0\nit's not code\n#if 1\n#error no\n#endif\n#endif\n#include <cuda.h>\n#include \"missing.h\"\ns[2 * lane + "
      "1];",
      "s[2\xC2\xA0* lane /* \xE9t\xE9 */ + 1]; // \xFF",
  });
}

TEST(Language, Types) {
  expectOddWords({
      "unsigned char c = 257 + 2 * lane; s[c];",
      "short h = -1; s[2 * lane - h];",
      "#pragma pack(push, 1)\nstruct A { char c; int i; };\n#pragma pack(pop)\nstruct B { char c; int i; "
      "};\ns[(sizeof(A) - 3) * lane + sizeof(B) / 8];",
      "auto [a, b] = make_int2(2, 1); s[a * lane + b];",
      "int pair[2] = {}; { auto& [a, b] = pair; a = 2; b = 1; } s[pair[0] * lane + pair[1]];",
      "struct At { int row, col; }; At at(int i) { return {i, 1}; }\n{ const auto [row, col] = at(lane); s[2 * row + "
      "col]; }",
      "s[(int)(lane * 2.0f + 1.75f)];",
      "s[(int)ceilf(lane * 2 + 0.5f)];",
      "struct P { char c; double d; short h; }; s[lane * sizeof(P) / 12 + alignof(P) / 8];",
      "struct __align__(16) Q { float x; }; s[lane * sizeof(Q) / 8 + sizeof(float3) / 12];",
      "union U { unsigned w; unsigned char b[4]; }; U u; u.w = 0x0201; s[lane * u.b[1] + u.b[0]];",
      "enum { A, B, C }; enum class E : char { X = 1, Y }; s[lane * (int)E::Y + B];",
      "typedef unsigned int u32; using Index = const u32; Index i = lane; auto j = i + i; decltype(j) k = j + 1; s[k];",
      "namespace a::b { constexpr int K = 2; } namespace c = a::b; using namespace a; s[lane * c::K + b::K / 2];",
      "std::uint16_t w = 65537; uint64_t big = 1ull << 40; s[(big >> 39) * lane + w];",
      "struct E {}; struct W { E e[4]; int x; } w; w.x = lane; s[2 * w.x + sizeof w / 8];",
      "dim3 d(2); int2 p = make_int2(lane, 1); s[p.x * d.x + p.y * d.z];",
      "struct In { int a, b = 1; }; struct Out : In { struct { int c; }; }; Out o; o.a = o.c = lane; s[o.a + o.c + "
      "o.b];",
  });
}

TEST(Language, Memory) {
  expectOddWords({
      "int* p = s + 1; p[2 * lane];",
      "int* p = &s[100]; p -= 99; *(p + 2 * lane);",
      "int (*rows)[2] = reinterpret_cast<int (*)[2]>(s); rows[lane][1];",
      "int& r = s[2 * lane + 1]; r = 0;",
      "((int2*)s)[lane].y;",
      "*(int*)((char*)s + 8 * lane + 4);",
      "int local[2][2] = {{0, 1}, {2, 3}}; s[lane * local[1][0] + local[0][1]];",
      "int local[32]; for (int i = 0; i < 32; ++i) local[i] = 2 * i; s[local[lane] + 1];",
      "int local[2] = {}; local[lane % 2] = lane; s[2 * (local[0] + local[1]) + 1];",
      "__constant__ int table[] = {1, 3, 5, 7}; s[table[lane % 4] + lane / 4 * 8];",
      "__shared__ short order[32]; order[31 - lane] = 63 - 2 * lane; __syncthreads(); s[order[lane]];",
      "int at(int (*)[2], int);\nat((int (*)[2])s, lane);\nint at(int (*rows)[2], int i) { return rows[i][1]; }",
      "int* both[2] = {s, s + 1}; both[1][2 * lane];",
      "int* p = (int*)(((uintptr_t)(s + 1) + 3) & ~(uintptr_t)3); s[2 * lane + (p - s)];",
      "int r[4]; reinterpret_cast<int4&>(r[0]) = make_int4(0, 1, 2, 3); s[lane * r[2] + r[1]];",
      "struct View { int* p; int& at(int i) const { return p[i]; } }; View v{s}; v.at(2 * lane + 1) = 0;",
  });
}

TEST(Language, Control) {
  expectOddWords({
      "int i; if (lane < 16) i = 2 * lane; else i = lane + lane; s[i + 1];",
      "int i = 1; for (int k = 0; k < lane; ++k) i += 2; s[i];",
      "int i = 0; while (true) { if (++i > 2 * lane) break; } s[i];",
      "int i = 0, k = 0; do { if (k % 2) continue; i += 2; } while (++k <= 2 * lane); s[i - 1];",
      "int i = 0; switch (lane % 4) { case 3: i += 2; case 2: i += 2; case 1: i += 2; break; default: i = 0; } s[lane "
      "/ 4 * 8 + i + 1];",
      "int i = 0; lane > 3 && (i = 1); lane > 3 || ++i; s[2 * lane + i];",
      "s[lane ? 2 * lane + 1 : 1u];",
      "int sum = 0; for (int part : {lane, 1, lane}) sum += part; s[sum];",
      "std::array<int, 3> parts{lane, 1, lane}; int sum = 0; for (const auto& part : parts) sum += part; s[sum];",
      "int parts[3] = {lane, lane, 0}, sum = 0; for (int& p : parts) ++p; for (auto p : parts) sum += p; s[sum - 2];",
      "int k = 2; auto f = [=](int x) { return k * x + 1; }; k = 9; s[f(lane)];",
      "int f(int n) { if (n == 0) return 1; return f(n - 1) + 2; }\ns[f(lane)];",
      "void twice(int& x, int by = 2) { x *= by; }\nint i = lane; twice(i); s[i + 1];",
      "int f(float) { return 0; } int f(int) { return 1; }\ns[2 * lane + f(1) + f(1.0f)];",
      "{ int k = 2, one = 1; auto f = [k, &one](int x) { return k * x + one; }; k = 9; s[f(lane)]; }",
      "{ auto each = [&](auto body) { body(lane); }; each([&](int i) { s[2 * i + 1]; }); }",
      "struct A { int k; __device__ A(int x) : k(x) {} int operator()(int i) const { return k * i + one(); } static "
      "int one() { return 1; } };\nA a(2); s[a(lane)];",
      "int2 operator+(int2 a, int2 b) { return {a.x + b.x, a.y + b.y}; }\nint2 p = {lane, 0}, q = {lane, 1}; int2 r = "
      "p + q; s[r.x + r.y];",
      "int a = 1, b = 2; if (lane < 99) std::swap(a, b); s[a * lane + b];",
  });
}

TEST(Language, Templates) {
  expectOddWords({
      "template <int K, class T> T scale(T x) { return K * x; }\ns[scale<2>(lane) + 1];",
      "template <class T, int N> int count(T (&)[N]) { return N; }\ns[count(s) / 2048 * lane + 1];",
      "template <int N> struct Log { static constexpr int v = 1 + Log<N / 2>::v; };\ntemplate <> struct Log<1> { "
      "static constexpr int v = 0; };\ns[Log<4>::v * lane + Log<2>::v];",
      "template <class T> struct Wide { using type = T; }; template <> struct Wide<int> { using type = int2; "
      "};\ntemplate <class T> void f(T* p) { ((typename Wide<T>::type*)p)[lane].y; }\nf(s);",
      "template <class T> int f() { if constexpr (std::is_same_v<T, float>) return 2; else return 1; }\ns[f<float>() * "
      "lane + f<int>()];",
      "template <int N> int f() { return N; } template <> int f<0>() { return 1; }\ns[f<2>() * lane + f<0>()];",
      "template <class T> constexpr int words = sizeof(T) / 4; template <class T> using Same = T;\nSame<Same<int>> i = "
      "lane; s[words<double> * i + (8 >> 3)];",
      "template <int R, int C = R + 1> struct Tile { int* p; static constexpr int pitch = C; int& at(int r, int c) { "
      "return p[r * pitch + c]; } };\nTile<1> t{s}; t.at(lane, 1);",
  });
}

TEST(Language, Cuda) {
  expectOddWords({
      "s[__mul24(lane, 2) + __popc(8)];",
      "s[__float2int_rd(2.9f) * lane + __float2int_ru(0.1f) * __float2int_rn(1.4f) + __float2int_rz(-0.9f)];",
      "s[(__brev(__brev(lane)) << 1) + __ffs(1) + __clz(-1)];",
      "s[min(2 * lane + 1, 4000) + max(-3, 0) * abs(-1)];",
      "s[__shfl_xor_sync(~0u, 2 * (lane ^ 5), 5) + 1];",
      "s[__shfl_sync(~0u, 2 * (31 - lane), 31 - lane) + __shfl_sync(~0u, lane, 1)];",
      "int v = 2; for (int d = 1; d < 32; d *= 2) { int up = __shfl_up_sync(~0u, v, d); if (lane >= d) v += up; } s[v "
      "- 1];",
      "s[2 * __popc(__ballot_sync(~0u, 1) & ((1u << lane) - 1)) + __any_sync(~0u, lane == 7) - __all_sync(~0u, lane == "
      "7)];",
      "s[2 * lane + __reduce_max_sync(~0u, lane) - 30 + __syncthreads_count(lane > 31)];",
      "namespace cg = cooperative_groups; auto block = cg::this_thread_block(); auto tile = "
      "cg::tiled_partition<8>(block); block.sync();\ns[16 * tile.meta_group_rank() + 2 * tile.thread_rank() + "
      "tile.shfl(tile.thread_rank(), 1)];",
      "unsigned a = __cvta_generic_to_shared(s), v; asm volatile(\"ld.shared.u32 %0, [%1+4];\" : \"=r\"(v) : \"r\"(a + "
      "8 * lane));",
      "unsigned a; asm(\"{ .reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t; }\" : \"=r\"(a) : \"l\"(s + 2 * "
      "lane + 1));\nasm volatile(\"st.shared.f32 [%0], %1;\" :: \"r\"(a), \"f\"(1.0f) : \"memory\");",
      R"cu(int l; asm("mov.u32 %0, %%laneid;" : "=r"(l)); s[2 * l + 1];)cu",
  });
}

/// It is not followed, and the report says so.
void expectNotAnalysed(std::initializer_list<const char*> fragments) {
  for (const char* fragment : fragments) {
    EXPECT_THAT(messagesOf(std::string("__shared__ int s[4096];\n") + fragment), testing::HasSubstr("not analysed"))
        << fragment;
  }
}

TEST(Language, WhatCanBeAssignedTo) {
  expectOddWords({
      "struct A { int v; int at() const { return v; } int& at() { return v; } };\nA a{0}; a.at() = 2; s[a.v * lane + "
      "1];",
      "void up(int& x) { x += 2; }\nint a = 0, b = 0; up(lane % 2 ? a : b); s[(a + b) * lane + 1];",
      "int2* p = (int2*)s; p[0].x = p[1].x = 0; if (lane == 0) (lane ? p[0] : p[1]).x = 2; s[s[2] * lane + 1];",
      "int a = 4; ++a %= 3; (a *= lane) += 1; s[a];",
      "void two(int& x) { x = 2; } template <class T> void on(T&& x) { two(std::forward<T>(x)); }\nint a = 0; on(a); "
      "s[a * lane + 1];",
      "auto at(int* p) -> decltype(p[0]) { return p[0]; }\nint a[1] = {}; at(a) = 2; decltype(a[0]) r = a[0]; r *= "
      "lane; s[a[0] + 1];",
      "std::array<int, 2> a{}; a.fill(1); std::get<0>(a) = 2; s[a.at(0) * lane + std::exchange(a[1], 0) + a.back()];",
      "void two(float2& v) { v.x = 2; }\ncuComplex c{}; two(c); s[int(c.x) * lane + 1];",
  });
}

TEST(Language, Constructors) {
  expectOddWords({
      "struct A { int a, b; A(int x, int y = 1); }; A::A(int x, int y) : a(2 * x), b(y) {}\nA a(lane); s[a.a + a.b];",
      "template <int N> struct A { int a; A(int x); }; template <int N> A<N>::A(int x) : a(N * x) {}\ns[A<2>(lane).a + "
      "1];",
      "struct A { int a = 0; A(int x, int k) : a(k * x) {} A(int x) : A(x, 2) {} };\ns[A(lane).a + 1];",
      "struct A { int width = 8, pitch = width + 1; };\nA a{2 * lane}; s[a.pitch];",
      "struct A { int v; A(int x = 2) : v(x) {} };\nA a[2] = {1}; s[a[1].v * lane + a[0].v];",
      "struct A { int k, c; };\nA a{.k = 2, .c = 1}; s[a.k * lane + a.c];",
      "struct A { int v, w; A& operator=(int x) { v = 0; return *this; } };\nA a{}; a = {2, 1}; s[a.v * lane + a.w];",
      "dim3 t = threadIdx; s[2 * t.x + 1];",
  });
  expectNotAnalysed({
      "struct A { int v; A(int x); };\ns[A(lane).v];",
      "struct A { int k, c; };\nA a{.c = 1}; s[a.c];",
      "struct Guard { ~Guard() { __syncthreads(); } };\n{ Guard g; s[lane] = 0; }",
  });
}

TEST(Language, WhichFunctionIsCalled) {
  expectOddWords({
      "int f(int x, int k = 2); int f(int x, int k) { return k * x; }\ns[f(lane) + 1];",
      "int f(int) { return 0; } int f(double) { return 2; }\ns[f(1.0f) * lane + 1];",
      "struct A { int v; friend A operator+(A a, A b) { return {a.v + b.v}; } friend int get(A a) { return a.v; } "
      "};\ns[get(A{lane} + A{lane + 1})];",
      "namespace n { struct A { int v; }; int f(A a) { return 2 * a.v; } }\ns[f(n::A{lane}) + 1];",
      "namespace n { int f(int) { return 1; } } int f(float) { return 2; } using n::f;\ns[f(1.0f) * lane + f(1)];",
      "struct B { int k = 2; int f() { return k; } }; struct D : B { int k = 1; int g() { return B::f() * B::k / 2; } "
      "};\nD d; s[d.g() * lane + d.k];",
      "template <int N = 2> int f() { return N; } template <> int f<0>() { return 1; }\ns[f() * lane + f<0>()];",
      "template <class T> int f(T) { return 1; } template <> int f(float) { return 2; }\ns[f<float>(0) * lane + f(0)];",
      "template <int N> std::enable_if_t<N == 0, int> f() { return 1; }\ntemplate <int N, std::enable_if_t<N != 0, "
      "int> = 0> int f() { return 2; }\ns[f<5>() * lane + f<0>()];",
  });
  expectNotAnalysed({
      "enum class R { A }; enum class C { A }; int f(R) { return 1; } int f(C) { return 33; }\ns[f(C::A) * lane];",
      "struct B { virtual int f() { return 1; } }; struct D : B { int f() { return 2; } };\nD d; B& b = d; s[b.f() * "
      "lane];",
      "auto times(int k) { return [=](int x) { return k * x; }; }\nauto f = times(2); s[f(lane)];",
      "template <int K = 1> int times(int x) { return K * x; }\nauto f = times<2>; s[f(lane)];",
      "struct View { int* p; int& operator[](int i); };\nView v{s}; v[lane] = 0;",
  });
}

TEST(Language, Specializations) {
  expectOddWords({
      "template <class T> constexpr int pad = 1; template <> constexpr int pad<short> = 2;\ns[pad<short> * lane + "
      "pad<int>];",
      "template <class T, int N = 4> struct A { static const int v = N; }; template <> struct A<char> { static const "
      "int v = 1; };\ns[A<char, 2>::v * lane + A<char>::v];",
      "template <class T, class = void> struct A { static const int v = 1; };\ntemplate <class T> struct A<T, "
      "std::enable_if_t<sizeof(T) == 2>> { static const int v = 2; };\ns[A<short>::v * lane + A<int>::v];",
  });
}

TEST(Language, TypesOfIntermediateValues) {
  expectOddWords({
      "s[int(fminf(2 * lane + 1, 99) / 2 * 2)];",
      "s[int(fabsf(-2 * lane - 1) / 2 * 2)];",
      "s[std::min<int>(lane - 40u, 0) + 41 + lane];",
      "enum { Full = 0xffffffff };\ns[(Full >> 31) + 2 * lane];",
      "int n = 0; for (int* p = s + 1; p >= s; --p) ++n; s[n * lane + 1];",
      "if (int k = 2 * lane + 1) s[k];",
      "{ auto f = [k = 2 * lane](int x) { return k + x; }; s[f(1)]; }",
      R"cu(uint64_t r; asm("and.b64 %0, %1, 0xffffffff;" : "=l"(r) : "l"(~0ull)); s[(r >> 31) + 2 * lane];)cu",
  });
  expectNotAnalysed({"typedef float Four __attribute__((vector_size(16)));\n((Four*)s)[lane];"});
}

TEST(Language, AnEmptyDefinitionStaysEmpty) {
  const Trace trace = run("__shared__ int s[64]; s[SIGN lane];", {.definitions = {{"SIGN", ""}}}).trace;
  EXPECT_EQ(indicesOf(trace, 0), byLane([](int lane) { return lane; }));
}

TEST(Language, ASlipInAMemberIsReportedOnce) {
  EXPECT_THAT(problemsOf("struct S { device float f() { return 1; } };"), testing::ElementsAre("error syntax"));
}

TEST(Language, WarpsMayMeetAPtxBarrierAtDifferentPlaces) {
  EXPECT_THAT(problemsOf("#pragma bankscope block(64)\n__shared__ int s[64]; s[tid] = 0;\n"
                         "if (warp == 0) asm(\"bar.sync 1;\"); else asm(\"bar.sync 1;\");\ns[63 - tid];"),
              testing::Each(testing::EndsWith("unsupported")));
}

TEST(Language, ALaunchCountsOnlyForTheKernelThatItCalls) {
  const std::string body = "{ __shared__ int s[256]; s[threadIdx.x] = 0; }\n";
  const std::string text = fmt::format(
      "__global__ void k(float* p) {0}__global__ void k(double* p) {0}"
      "void go(float* f, double* d) {{ k<<<1, 256>>>(d); k<<<1, 64>>>(f); }}",
      body);
  EXPECT_EQ(run(text).trace.launch.block.x, 64U);
}

TEST(Language, WhatTheHostMayChangeIsUnknown) {
  const std::string kernel =
      "__constant__ int pitch = 1;\n__global__ void k(int n) { __shared__ int s[256]; s[threadIdx.x * pitch * n] = 0; "
      "}\n";
  for (const char* host : {"void go(int* p) { cudaMemcpyToSymbol(pitch, p, 4); k<<<1, 32>>>(1); }",
                           "void ask(int& n); void go() { int n = 1; ask(n); k<<<1, 32>>>(n); }"})
    EXPECT_THAT(problemsOf(kernel + host), testing::ElementsAre(testing::EndsWith("unknown-value"))) << host;
}

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace bankscope::test
