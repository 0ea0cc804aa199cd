// A polynomial of blended samples, whose coefficients lie behind a window of odd length.
#define THREADS 96
#define DEGREE 10

__global__ void horner_table(const float* in, float* out) {
  __shared__ float window[THREADS + 1];
  __shared__ float coefficients[DEGREE + 1];
  const unsigned t = threadIdx.x;
  window[t] = in[t];
  if (t == 0) window[THREADS] = in[THREADS];
  if (t <= DEGREE) coefficients[t] = in[512 + t];
  __syncthreads();
  const float x = 0.5f * (window[t] + window[t + 1]);
  float y = coefficients[DEGREE];
  for (int i = DEGREE - 1; i >= 0; --i) y = fmaf(y, x, coefficients[i]);
  out[t] = y;
}

void launch(const float* in, float* out) { horner_table<<<1, THREADS>>>(in, out); }
