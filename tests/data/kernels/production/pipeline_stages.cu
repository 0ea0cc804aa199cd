// Three stages of asynchronous copies ahead of a difference between distant neighbours.
#include <cuda_pipeline.h>

constexpr size_t kStages = 3, kThreads = 96;

__global__ void pipeline_stages(const float* in, float* out, size_t batches) {
  __shared__ float stage[kStages][2 * kThreads];
  const size_t t = threadIdx.x;
  size_t fetched = 0;
  for (size_t batch = 0; batch < batches; ++batch) {
    for (; fetched < batches && fetched < batch + kStages; ++fetched) {
      __pipeline_memcpy_async(&stage[fetched % kStages][2 * t], &in[fetched * kThreads + t], sizeof(float));
      __pipeline_commit();
    }
    __pipeline_wait_prior(0);
    __syncthreads();
    const float* ready = stage[batch % kStages];
    out[batch * kThreads + t] = ready[2 * t] - ready[2 * ((t + 17) % kThreads)];
    __syncthreads();
  }
}

void launch(const float* in, float* out) { pipeline_stages<<<1, kThreads>>>(in, out, 5); }
