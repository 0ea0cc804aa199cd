#include "buffer_kernels.h"

namespace bankscope::kernels {
namespace {

constexpr unsigned blocks = 1024;
constexpr unsigned threads = 256;

/// The finaliser of MurmurHash3.
__device__ std::uint64_t mixed(std::uint64_t x) {
  x = (x ^ (x >> 33)) * 0xFF51AFD7ED558CCD;
  x = (x ^ (x >> 33)) * 0xC4CEB9FE1A85EC53;
  return x ^ (x >> 33);
}

__device__ std::uint64_t elementOf(std::uint64_t random, Numbers type) {
  const auto draw = static_cast<std::uint32_t>(random);
  if (type.kind == Numbers::Kind::Bool) return draw & 1;
  if (type.kind == Numbers::Kind::Integer) return draw % 100;
  const float real = static_cast<float>(static_cast<int>(draw)) * 0x1p-31F;
  if (type.kind == Numbers::Kind::Bfloat) return __float_as_uint(real) >> 16;
  if (type.bytes == 8) return __double_as_longlong(real);
  // A half gets a sign and a magnitude from 1/8 to 1.
  return type.bytes == 4 ? __float_as_uint(real) : (draw >> 31 << 15) | (0x3000 + draw % 0xC00);
}

__global__ void fill(std::uint64_t* memory, std::size_t words, Numbers type, std::uint64_t stream) {
  for (std::size_t word = blockIdx.x * threads + threadIdx.x; word < words; word += std::size_t{blocks} * threads) {
    std::uint64_t bits = 0;
    for (unsigned byte = 0; byte < 8; byte += type.bytes)
      bits |= elementOf(mixed(((stream + 1) << 44) + 8 * word + byte), type) << 8 * byte;
    memory[word] = bits;
  }
}

__global__ void addHashes(const std::uint64_t* memory, std::size_t words, unsigned long long* sum) {
  std::uint64_t own = 0;
  for (std::size_t word = blockIdx.x * threads + threadIdx.x; word < words; word += std::size_t{blocks} * threads)
    own += mixed(memory[word] ^ mixed(word + 1));
  atomicAdd(sum, own);
}

__device__ std::uint64_t nanoseconds() {
  std::uint64_t now = 0;  // NOLINT(misc-const-correctness): the instruction writes it.
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void spin(std::uint64_t* cycles) {
  // The timer moves in steps, so the count starts at one.
  const std::uint64_t before = nanoseconds();
  std::uint64_t start = before;
  while (start == before) start = nanoseconds();
  const std::int64_t first = clock64();
  while (nanoseconds() - start < std::uint64_t{1000} * countedMicroseconds) {
  }
  *cycles = clock64() - first;
}

}  // namespace

cudaError_t fillRandomly(void* memory, std::size_t words, Numbers type, std::uint64_t stream) {
  fill<<<blocks, threads>>>(static_cast<std::uint64_t*>(memory), words, type, stream);
  return cudaGetLastError();
}

cudaError_t digest(const void* memory, std::size_t words, std::uint64_t* result) {
  cudaMemset(result, 0, sizeof *result);
  addHashes<<<blocks, threads>>>(static_cast<const std::uint64_t*>(memory), words,
                                 reinterpret_cast<unsigned long long*>(result));
  return cudaGetLastError();
}

cudaError_t countCycles(std::uint64_t* result) {
  spin<<<1, 1>>>(result);
  return cudaGetLastError();
}

}  // namespace bankscope::kernels
