// What the random programs are written in. nvcc and the host's compiler both build it, and nothing here has undefined
// behaviour, so the two must agree. A program shows a value by storing to a byte that depends on all of its bits. On
// the host it prints that byte's place instead.
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstring>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

#define PARAMETERS volatile char *shown, volatile int *scratch, u32 *global, int t, int a, u32 b, i64 c, float x, double y

#ifdef __CUDACC__
#define INLINE __device__ __forceinline__
#define CALLED __device__ __noinline__
#define TABLE __constant__
#define EITHER(device, host) (device)
#define KERNEL(name) \
  extern "C" __global__ void name(u32* global, int a, u32 b, i64 c, float x, double y) { \
    __shared__ int scratch[2 * THREADS]; \
    __shared__ char shown[8192]; \
    name##_body(shown, scratch + 2 * threadIdx.x, global + threadIdx.x, threadIdx.x, a, b, c, x, y); \
  }
#define DIRECTED(name, Result, Operand, device, mode, host) \
  INLINE Result name(Operand p, Operand q) { return device; }
#else
#define INLINE inline
#define CALLED inline
#define TABLE const
#define EITHER(device, host) (host)
#define KERNEL(name) \
  const int name##_ran = [] { \
    for (int t = 0; t < THREADS; ++t) { \
      int scratch[2]; \
      u32 global = t * 2654435761U >> 7; \
      name##_body(nullptr, scratch, &global, t, ARGUMENTS); \
      std::printf("\n"); \
    } \
    return 0; \
  }();
// The volatile variables keep the arithmetic between the two changes of mode.
#define DIRECTED(name, Result, Operand, device, mode, host) \
  INLINE Result name(volatile Operand p, volatile Operand q) { \
    std::fesetround(mode); \
    const volatile Result result = host; \
    std::fesetround(FE_TONEAREST); \
    return result; \
  }
int main() {}
#endif

DIRECTED(addDown, float, float, __fadd_rd(p, q), FE_DOWNWARD, p + q)
DIRECTED(multiplyUp, float, float, __fmul_ru(p, q), FE_UPWARD, p * q)
DIRECTED(divideTowardZero, float, float, __fdiv_rz(p, q), FE_TOWARDZERO, p / q)
DIRECTED(addUp, double, double, __dadd_ru(p, q), FE_UPWARD, p + q)
DIRECTED(fuseDown, double, double, __fma_rd(p, q, p), FE_DOWNWARD, std::fma(p, q, p))
DIRECTED(narrowUp, float, double, __double2float_ru(p), FE_UPWARD, float(p))
DIRECTED(floatTowardZero, float, i64, __ll2float_rz(p), FE_TOWARDZERO, float(p))

TABLE int table[8] = {3, -1, 4, 1000, -59, 26, 0x7fffffff, 8};
TABLE unsigned char bytes[8] = {200, 7, 1, 8, 255, 8, 18, 2};

template <class To, class From>
INLINE To bitsOf(From value) {
  To bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

INLINE u32 folded(u32 v) { return (v ^ v >> 13 ^ v >> 26) & 8191; }
INLINE u32 folded(int v) { return folded(u32(v)); }
INLINE u32 folded(u64 v) { return folded(u32(v) + 3 * u32(v >> 32)); }
INLINE u32 folded(i64 v) { return folded(u64(v)); }
// The bits of a NaN are not specified, nor the sign of the zero that fmin and fmax choose.
INLINE u32 folded(float v) { return v != v || v == 0 ? 0 : folded(bitsOf<u32>(v)); }
INLINE u32 folded(double v) { return v != v || v == 0 ? 0 : folded(bitsOf<u64>(v)); }
#define SHOW(value) (void)EITHER(shown[folded(value)] = 1, std::printf(" %u", folded(value)))

template <class T> INLINE T quotient(T p, T q) { return q == 0 || (T(-1) < 0 && q == T(-1)) ? p : p / q; }
template <class T> INLINE T remainderOf(T p, T q) { return q == 0 || (T(-1) < 0 && q == T(-1)) ? p : p % q; }
template <class T> INLINE T least(T p, T q) { return p < q ? p : q; }
template <class T> INLINE T greatest(T p, T q) { return p > q ? p : q; }
template <class T, class F> INLINE T whole(F v) { return v > (T(-1) < 0 ? -2e9f : 0) && v < 2e9f ? T(v) : 7; }
// This keeps the sign of a zero from deciding the sign of an infinity.
template <class F> INLINE F nonzero(F v) { return v == 0 ? F(3) : v; }

INLINE u32 ones(u32 v) { return EITHER(__popc(v), __builtin_popcount(v)); }
INLINE u32 leadingZeros(u32 v) { return EITHER(__clz(v), v == 0 ? 32 : __builtin_clz(v)); }
INLINE u32 firstOne(u32 v) { return EITHER(__ffs(v), __builtin_ffs(v)); }
INLINE u32 highProduct(u32 p, u32 q) { return EITHER(__umulhi(p, q), u64(p) * q >> 32); }
INLINE int highProduct(int p, int q) { return EITHER(__mulhi(p, q), i64(p) * q >> 32); }
INLINE u64 highProduct(u64 p, u64 q) { return EITHER(__umul64hi(p, q), (unsigned __int128)p * q >> 64); }
INLINE i64 highProduct(i64 p, i64 q) { return EITHER(__mul64hi(p, q), (__int128)p * q >> 64); }
INLINE u32 funnel(u32 p, u32 q, u32 n) { return EITHER(__funnelshift_l(p, q, n), (u64(q) << 32 | p) << n % 32 >> 32); }
INLINE u32 difference(int p, int q, u32 r) { return EITHER(__sad(p, q, r), r + (p < q ? u32(q) - p : u32(p) - q)); }

INLINE u32 reversed(u32 v) {
  u32 result = 0;
  for (int n = 0; n < 32; ++n) result |= (v >> n & 1) << (31 - n);
  return EITHER(__brev(v), result);
}

INLINE u32 permuted(u32 p, u32 q, u32 selector) {
  u32 result = 0;
  for (int n = 0; n < 4; ++n) result |= ((u64(q) << 32 | p) >> 8 * (selector >> 4 * n & 7) & 255) << 8 * n;
  return EITHER(__byte_perm(p, q, selector & 0x7777), result);
}

INLINE u32 dot(int p, int q, u32 r) {
  u32 result = r;
  for (int n = 0; n < 32; n += 8) result += (signed char)(p >> n) * (signed char)(q >> n);
  return EITHER(__dp4a(p, q, int(r)), result);
}

INLINE float viaHalves(float p, float q) { return __half2float(__hadd_rn(__hmul_rn(__half(p), __half(q)), __half(p))); }
INLINE float viaBfloats(float p, float q) { return __bfloat162float(__hmul_rn(__nv_bfloat16(p), __nv_bfloat16(q))); }
INLINE float viaPairs(float p, float q) {
  const __half2 both = __hadd2_rn(__floats2half2_rn(p, q), __floats2half2_rn(3, -0.25f));
  return __low2float(both) - __high2float(both);
}

CALLED u32 mixed(u32 p, u32 q) { return p % 3 == 0 ? p * 5 + q : (q ^ p) >> 2; }
CALLED u32 readThrough(const volatile int* place, u32 p) { return *place + p; }
