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

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace bankscope::test
