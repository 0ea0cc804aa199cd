// A filter in which each thread makes four neighbouring outputs, so that its windows overlap.
template <int Taps, int Outputs, int Threads>
__global__ void fir_sliding(const float* in, float* out) {
  constexpr int kSpan = Threads * Outputs + Taps - 1;
  __shared__ float weights[Taps];
  __shared__ float window[kSpan];
  if (threadIdx.x < Taps) weights[threadIdx.x] = in[4096 + threadIdx.x];
  for (int i = threadIdx.x; i < kSpan; i += Threads) window[i] = in[i];
  __syncthreads();
  const float* own = &window[threadIdx.x * Outputs];
#pragma unroll
  for (int o = 0; o < Outputs; ++o) {
    float sum = 0;
#pragma unroll
    for (int k = 0; k < Taps; ++k) sum = fmaf(weights[k], own[o + k], sum);
    out[threadIdx.x * Outputs + o] = sum;
  }
}

void launch(const float* in, float* out) { fir_sliding<8, 4, 128><<<1, 128>>>(in, out); }
