// The largest value of a row and where it is, reduced as two arrays with selects.
#include <cfloat>

template <int Threads>
__global__ void argmax_block(const float* in, int* out, int width) {
  __shared__ float best[Threads];
  __shared__ int where[Threads];
  float value = -FLT_MAX;
  int index = 0;
  for (int i = threadIdx.x; i < width; i += Threads) {
    const bool better = in[i] > value;
    index = better ? i : index;
    value = fmaxf(value, in[i]);
  }
  best[threadIdx.x] = value;
  where[threadIdx.x] = index;
  __syncthreads();
#pragma unroll
  for (int step = 1; step < Threads; step *= 2) {
    const int i = 2 * step * threadIdx.x;
    if (i < Threads) {
      const float left = best[i], right = best[i + step];
      const int leftAt = where[i], rightAt = where[i + step];
      best[i] = fmaxf(left, right);
      where[i] = leftAt + (rightAt - leftAt) * (right > left);
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) out[0] = where[0];
}

void launch(const float* in, float* out) { argmax_block<256><<<1, 256>>>(in, (int*)out, 1000); }
