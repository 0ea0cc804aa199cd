// In the style of flash attention: traits, a parameter struct, shared storage in a union, PTX behind macros.
#pragma bankscope kernel(attend<Traits<64, 4>>) block(128) arg(params.keys, 128)

#define DEVICE static __forceinline__ __device__
#define CP_ASYNC_CG(dst, src, bytes) \
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], %2;\n" ::"r"(dst), "l"(src), "n"(bytes))
#define CP_ASYNC_WAIT_ALL() asm volatile("cp.async.wait_all;\n" ::)
#define LDMATRIX_X4(R, address)                                                \
  asm volatile("ldmatrix.sync.aligned.x4.m8n8.shared.b16 {%0, %1, %2, %3}, [%4];\n" \
               : "=r"(R[0]), "=r"(R[1]), "=r"(R[2]), "=r"(R[3])                \
               : "r"(address))

struct Params {
  using index_t = int64_t;
  void* __restrict__ k;
  index_t row_stride;
  int keys;
  at::PhiloxCudaState* philox;
};

template <int Dim, int Warps, typename Elem = half> struct Traits {
  using Element = Elem;
  static constexpr int kDim = Dim, kThreads = Warps * 32, kRows = 16 * Warps;
  static constexpr int kChunks = kDim * sizeof(Element) / 16;
  struct Storage {
    union {
      Element k[kRows][kDim];
      float out[kRows][kDim / 2];
    };
  };
};

template <int B, int M, int S> struct Swizzle {
  DEVICE constexpr uint32_t apply(uint32_t offset) { return offset ^ ((offset >> S) & (((1u << B) - 1) << M)); }
};

template <typename T> __global__ void attend(__grid_constant__ const Params params) {
  using Element = typename T::Element;
  extern __shared__ __align__(1024) uint8_t smem_[];
  auto& storage = *reinterpret_cast<typename T::Storage*>(smem_);
  const uint32_t base = static_cast<uint32_t>(__cvta_generic_to_shared(storage.k));
  const int lane = threadIdx.x % 32, warp = __shfl_sync(0xffffffff, threadIdx.x / 32, 0);
  auto place = [=](int row, int chunk) { return base + Swizzle<3, 4, 3>::apply((row * T::kChunks + chunk) * 16); };
  float acc[4]{};
  for (int first = 0; first < params.keys; first += T::kRows) {
    CUTE_UNROLL
    for (int i = threadIdx.x; i < T::kRows * T::kChunks; i += T::kThreads) {
      CP_ASYNC_CG(place(i / T::kChunks, i % T::kChunks), static_cast<Element*>(params.k) + i * params.row_stride, 16);
    }
    CP_ASYNC_WAIT_ALL();
    __syncthreads();
    _Pragma("unroll") for (int step = 0; step < T::kChunks / 2; ++step) {
      uint32_t r[4];
      LDMATRIX_X4(r, place(warp * 16 + lane % 16, 2 * step + lane / 16));
      asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%4,%5}, {%0,%1,%2,%3};"
                   : "+f"(acc[0]), "+f"(acc[1]), "+f"(acc[2]), "+f"(acc[3])
                   : "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3]));
    }
    __syncthreads();
  }
  storage.out[warp][lane] = exp2f(acc[0] - std::numeric_limits<float>::max());
}
