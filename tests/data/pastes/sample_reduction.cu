// In the style of NVIDIA's samples: cooperative groups, SharedMemory<T>, and a switch over launches.
#include <cooperative_groups.h>
#include <helper_cuda.h>
#include <iostream>
#include <vector>

namespace cg = cooperative_groups;

template <class T> struct SharedMemory {
  __device__ inline operator T*() {
    extern __shared__ int raw[];
    return (T*)raw;
  }
  __device__ inline operator const T*() const {
    extern __shared__ int raw[];
    return (T*)raw;
  }
};

template <> struct SharedMemory<double> {
  __device__ inline operator double*() {
    extern __shared__ double rawDoubles[];
    return (double*)rawDoubles;
  }
};

template <class T, unsigned int Threads, bool Even>
__global__ void __launch_bounds__(Threads) total(const T* __restrict__ in, T* out, unsigned int n) {
  cg::thread_block cta = cg::this_thread_block();
  T* partial = SharedMemory<T>();
  unsigned int me = cta.thread_rank();
  T sum = 0;
  for (unsigned int i = blockIdx.x * Threads + me; i < n; i += Threads * gridDim.x) sum += in[i];
  partial[me] = sum;
  cg::sync(cta);
  if ((Threads >= 256) && (me < 128)) partial[me] = sum = sum + partial[me + 128];
  cg::sync(cta);
  if ((Threads >= 128) && (me < 64)) partial[me] = sum = sum + partial[me + 64];
  cta.sync();
  cg::thread_block_tile<32> tile = cg::tiled_partition<32>(cta);
  if (cta.thread_rank() < 32) {
    sum += partial[me + 32];
    sum = cg::reduce(tile, sum, cg::plus<T>());
  }
  if (me == 0) out[blockIdx.x] = sum;
}

extern "C" bool isPow2(unsigned int x);

void chooseShape(int n, int most, int& blocks, int& threads) {
  threads = n < most ? n : most;
  blocks = (n + threads - 1) / threads;
}

template <class T> void total(int n, int threads, int blocks, T* in, T* out) {
  dim3 dimBlock(threads, 1, 1);
  dim3 dimGrid(blocks, 1, 1);
  int bytes = (threads <= 32) ? 2 * threads * sizeof(T) : threads * sizeof(T);
  switch (threads) {
    case 128: total<T, 128, true><<<dimGrid, dimBlock, bytes>>>(in, out, n); break;
    case 256: total<T, 256, true><<<dimGrid, dimBlock, bytes>>>(in, out, n); break;
  }
}

template void total<int>(int n, int threads, int blocks, int* in, int* out);

int main(int argc, char** argv) {
  const int n = 1 << 20;
  std::vector<double> host(n, 1.0);
  for (auto& x : host) x = rand() & 0xFF;
  double *in = nullptr, *out = NULL;
  checkCudaErrors(cudaMalloc((void**)&in, n * sizeof(double)));
  int blocks = 0, threads = 0;
  chooseShape(n, 256, blocks, threads);
  try {
    std::cout << "Summing " << n << " values" << std::endl;
  } catch (const std::exception& e) {
    return EXIT_FAILURE;
  }
  total<double>(n, threads, blocks, in, out);
  delete[] argv;
}
