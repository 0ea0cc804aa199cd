#include "instructions.h"
#include "kernels.h"

namespace bankscope::kernels {
namespace {

enum class Metric { Throughput, Latency };

struct Thread {
  Operands operands;
  bool active;
  std::uint32_t zero;
  /// Accumulates every value that was read, so that the compiler cannot drop a read as dead code.
  std::uint32_t sink;
};

template <typename Operation, Metric metric>
__device__ std::int64_t timeRounds(Thread& thread, int rounds) {
  __syncthreads();
  const std::int64_t start = clock64();
  if (thread.active && (metric == Metric::Throughput || threadIdx.x < lanes)) {
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
      for (int i = 0; i < unrolled; ++i) {
        const std::uint32_t read = Operation::issue(thread.operands);
        if constexpr (metric == Metric::Latency) {
          thread.operands.address ^= read & thread.zero;
        } else if constexpr (!Operation::isVolatile) {
          // Volatile instructions skip this arithmetic, which would add a tenth to the time of an 8-byte load that
          // takes one cycle.
          thread.operands.address += thread.zero;
          thread.sink ^= read;
        }
      }
    }
    Operation::finish();
  }
  __syncthreads();
  return clock64() - start;
}

template <typename Operation, Metric metric>
__device__ void timeRepeats(Thread& thread, Runs* runs) {
  // Even runs are short and odd runs are long. Run -1 only warms the instruction cache.
#pragma unroll 1
  for (int run = -1; run < 2 * repeats; ++run) {
    const bool isLong = run % 2 == 1;
    const std::int64_t cycles = timeRounds<Operation, metric>(thread, isLong ? longRounds : shortRounds);
    if (threadIdx.x == 0 && run >= 0) (isLong ? runs[run / 2].longRun : runs[run / 2].shortRun) = cycles;
  }
}

template <typename Operation>
__global__ void __launch_bounds__(warps* lanes) timeRequest(Batch batch) {
  extern __shared__ __align__(128) unsigned char memory[];  // NOLINT(modernize-avoid-c-arrays): CUDA's own form.
  const Job& job = batch.jobs[blockIdx.x];
  const unsigned lane = threadIdx.x % lanes;
  const auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(memory)) + job.address[lane];
  const Operands operands{address, threadIdx.x, static_cast<const char*>(batch.source) + job.source[lane],
                          (job.reading >> lane & 1) * 16};
  Thread thread{operands, (job.active >> lane & 1) != 0, batch.zero, 0};

  Clocks& clocks = batch.clocks[blockIdx.x];
  timeRepeats<Operation, Metric::Throughput>(thread, clocks.issue);
  if constexpr (Operation::loads) timeRepeats<Operation, Metric::Latency>(thread, clocks.chain);
  if (batch.zero != 0) *static_cast<std::uint32_t*>(batch.source) = thread.sink ^ thread.operands.address;
}

struct Entry {
  std::string_view op;
  int bytes;
  void (*kernel)(Batch);
};

}  // namespace

const void* kernelFor(std::string_view op, int bytes) {
  for (const Entry& entry : {
           Entry{"load", 1, timeRequest<Load<1>>},
           Entry{"load", 2, timeRequest<Load<2>>},
           Entry{"load", 4, timeRequest<Load<4>>},
           Entry{"load", 8, timeRequest<Load<8>>},
           Entry{"load", 16, timeRequest<Load<16>>},
           Entry{"store", 1, timeRequest<Store<1>>},
           Entry{"store", 2, timeRequest<Store<2>>},
           Entry{"store", 4, timeRequest<Store<4>>},
           Entry{"store", 8, timeRequest<Store<8>>},
           Entry{"store", 16, timeRequest<Store<16>>},
           Entry{"atomic", 4, timeRequest<Atomic<4>>},
           Entry{"atomic", 8, timeRequest<Atomic<8>>},
           Entry{"atomic.inc", 4, timeRequest<Increment>},
           Entry{"atomic.cas", 4, timeRequest<CompareAndSwap<4>>},
           Entry{"atomic.cas", 8, timeRequest<CompareAndSwap<8>>},
           Entry{"cp.async", 4, timeRequest<Copy<4>>},
           Entry{"cp.async", 8, timeRequest<Copy<8>>},
           Entry{"cp.async", 16, timeRequest<Copy<16>>},
           Entry{"ldmatrix.x1", 16, timeRequest<LoadMatrix<1>>},
           Entry{"ldmatrix.x2", 16, timeRequest<LoadMatrix<2>>},
           Entry{"ldmatrix.x4", 16, timeRequest<LoadMatrix<4>>},
           Entry{"stmatrix.x1", 16, timeRequest<StoreMatrix<1>>},
           Entry{"stmatrix.x2", 16, timeRequest<StoreMatrix<2>>},
           Entry{"stmatrix.x4", 16, timeRequest<StoreMatrix<4>>},
       }) {
    if (entry.op == op && entry.bytes == bytes) return reinterpret_cast<const void*>(entry.kernel);
  }
  return nullptr;
}

const void* kernelForBypassingCopy() { return reinterpret_cast<const void*>(timeRequest<BypassingCopy>); }

}  // namespace bankscope::kernels
