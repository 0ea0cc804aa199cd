#pragma once

#include <cstdint>

/// Each struct here issues one operation as exactly one PTX instruction. `issue` returns a word that depends on
/// everything it read. On a target that lacks an instruction, `issue` does nothing, and the host never launches it.
namespace bankscope::kernels {

struct Operands {
  /// An address in the shared state space, not a generic one.
  std::uint32_t address;
  std::uint32_t value;
  const void* source;
  std::uint32_t sourceBytes;
};

struct Instruction {
  static constexpr bool loads = false;
  /// Whether the instruction is volatile, so that the compiler neither merges nor drops it.
  static constexpr bool isVolatile = false;
  /// Waits for what `issue` left in flight.
  static __device__ void finish() {}
};

template <int bytes>
struct Load : Instruction {
  static constexpr bool loads = true;
  static constexpr bool isVolatile = true;
  static __device__ std::uint32_t issue(Operands in) {
    uint4 v{};
    if constexpr (bytes == 1) asm volatile("ld.volatile.shared.u8 %0, [%1];" : "=r"(v.x) : "r"(in.address));
    if constexpr (bytes == 2) asm volatile("ld.volatile.shared.u16 %0, [%1];" : "=r"(v.x) : "r"(in.address));
    if constexpr (bytes == 4) asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(v.x) : "r"(in.address));
    if constexpr (bytes == 8) {
      asm volatile("ld.volatile.shared.v2.u32 {%0, %1}, [%2];" : "=r"(v.x), "=r"(v.y) : "r"(in.address));
    }
    if constexpr (bytes == 16) {
      asm volatile("ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                   : "r"(in.address));
    }
    return v.x ^ v.y ^ v.z ^ v.w;
  }
};

template <int bytes>
struct Store : Instruction {
  static constexpr bool isVolatile = true;
  static __device__ std::uint32_t issue(Operands in) {
    if constexpr (bytes == 1) asm volatile("st.volatile.shared.u8 [%0], %1;" ::"r"(in.address), "r"(in.value));
    if constexpr (bytes == 2) asm volatile("st.volatile.shared.u16 [%0], %1;" ::"r"(in.address), "r"(in.value));
    if constexpr (bytes == 4) asm volatile("st.volatile.shared.u32 [%0], %1;" ::"r"(in.address), "r"(in.value));
    if constexpr (bytes == 8) {
      asm volatile("st.volatile.shared.v2.u32 [%0], {%1, %1};" ::"r"(in.address), "r"(in.value));
    }
    if constexpr (bytes == 16) {
      asm volatile("st.volatile.shared.v4.u32 [%0], {%1, %1, %1, %1};" ::"r"(in.address), "r"(in.value));
    }
    return 0;
  }
};

/// The 4-byte atomic is an addition. The 8-byte one is an exchange, since an addition would compile to a
/// compare-and-swap loop.
template <int bytes>
struct Atomic : Instruction {
  static __device__ std::uint32_t issue(Operands in) {
    if constexpr (bytes == 4) {
      std::uint32_t old = 0;
      asm volatile("atom.shared.add.u32 %0, [%1], %2;" : "=r"(old) : "r"(in.address), "r"(in.value));
      return old;
    } else {
      std::uint64_t old = 0;
      asm volatile("atom.shared.exch.b64 %0, [%1], %2;" : "=l"(old) : "r"(in.address), "l"(std::uint64_t{in.value}));
      return old ^ (old >> 32);
    }
  }
};

struct Increment : Instruction {
  static __device__ std::uint32_t issue(Operands in) {
    asm volatile("red.shared.add.u32 [%0], 1;" ::"r"(in.address));
    return 0;
  }
};

template <int bytes>
struct CompareAndSwap : Instruction {
  static __device__ std::uint32_t issue(Operands in) {
    if constexpr (bytes == 4) {
      std::uint32_t old = 0;
      asm volatile("atom.shared.cas.b32 %0, [%1], %2, %2;" : "=r"(old) : "r"(in.address), "r"(in.value));
      return old;
    } else {
      std::uint64_t old = 0;
      asm volatile("atom.shared.cas.b64 %0, [%1], %2, %2;" : "=l"(old) : "r"(in.address), "l"(std::uint64_t{in.value}));
      return old ^ (old >> 32);
    }
  }
};

/// Lanes copy consecutive global bytes, which stay in the L1 cache.
template <int bytes>
struct Copy : Instruction {
  static __device__ std::uint32_t issue([[maybe_unused]] Operands in) {
#if __CUDA_ARCH__ >= 800
    const auto* from = static_cast<const char*>(in.source) + threadIdx.x % 32 * bytes;
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(in.address), "l"(from), "n"(bytes));
#endif
    return 0;
  }
  static __device__ void finish() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;");
#endif
  }
};

/// Each lane copies from its own source, which comes from the L2 cache every time.
struct BypassingCopy : Copy<16> {
  static __device__ std::uint32_t issue([[maybe_unused]] Operands in) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(in.address), "l"(in.source),
                 "r"(in.sourceBytes));
#endif
    return 0;
  }
};

template <int matrices>
struct LoadMatrix : Instruction {
  static constexpr bool loads = true;
  static __device__ std::uint32_t issue([[maybe_unused]] Operands in) {
    uint4 v{};
#if __CUDA_ARCH__ >= 750
    if constexpr (matrices == 1) {
      asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(v.x) : "r"(in.address));
    }
    if constexpr (matrices == 2) {
      asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];" : "=r"(v.x), "=r"(v.y) : "r"(in.address));
    }
    if constexpr (matrices == 4) {
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                   : "r"(in.address));
    }
#endif
    return v.x ^ v.y ^ v.z ^ v.w;
  }
};

template <int matrices>
struct StoreMatrix : Instruction {
  static __device__ std::uint32_t issue([[maybe_unused]] Operands in) {
#if __CUDA_ARCH__ >= 900
    if constexpr (matrices == 1) {
      asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(in.address), "r"(in.value));
    }
    if constexpr (matrices == 2) {
      asm volatile("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1, %1};" ::"r"(in.address), "r"(in.value));
    }
    if constexpr (matrices == 4) {
      asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %1, %1, %1};" ::"r"(in.address), "r"(in.value));
    }
#endif
    return 0;
  }
};

}  // namespace bankscope::kernels
