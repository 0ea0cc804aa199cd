// A Walsh-Hadamard transform of a run-time length, in a loop that tests at its end.
__global__ void walsh_transform(const float* in, float* out, unsigned length) {
  extern __shared__ float data[];
  const unsigned t = threadIdx.x;
  data[t] = in[t];
  data[t + length / 2] = in[t + length / 2];
  unsigned span = 1;
  do {
    __syncthreads();
    const unsigned low = 2 * t - (t & (span - 1));
    const float a = data[low], b = data[low + span];
    data[low] = a + b;
    data[low + span] = a - b;
    span <<= 1;
  } while (span < length);
  __syncthreads();
  out[t] = data[t];
  out[t + length / 2] = data[t + length / 2];
}

void launch(const float* in, float* out) { walsh_transform<<<1, 128, 256 * sizeof(float)>>>(in, out, 256); }
