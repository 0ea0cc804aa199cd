// Levels of a Haar transform: pairs become a mean and a difference, and the means go on.
__global__ void haar_wavelet(const float* in, float* out, const unsigned levels) {
  extern __shared__ float signal[];
  const unsigned t = threadIdx.x;
  signal[t] = in[t];
  signal[t + blockDim.x] = in[t + blockDim.x];
  unsigned pairs = blockDim.x;
  for (unsigned level = 0; level < levels; ++level, pairs >>= 1) {
    __syncthreads();
    float mean = 0;
    if (t < pairs) {
      mean = (signal[2 * t] + signal[2 * t + 1]) * 0.7071f;
      out[pairs + t] = (signal[2 * t] - signal[2 * t + 1]) * 0.7071f;
    }
    __syncthreads();
    if (t < pairs) signal[t] = mean;
  }
  if (t == 0) out[0] = signal[0];
}

void launch(const float* in, float* out) { haar_wavelet<<<1, 128, 1024>>>(in, out, 8); }
