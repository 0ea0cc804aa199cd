// A softmax in which each thread owns one short row of a shared tile.
constexpr int kRows = 64, kClasses = 12;

__global__ void softmax_rows(const float* in, float* out) {
  __shared__ float logits[kRows][kClasses];
  float* flat = &logits[0][0];
  for (int i = threadIdx.x; i < kRows * kClasses; i += kRows) flat[i] = in[i];
  __syncthreads();
  float* row = logits[threadIdx.x];
  float largest = row[0];
  for (int c = 1; c < kClasses; ++c) largest = fmaxf(largest, row[c]);
  float total = 0.f;
  for (int c = 0; c < kClasses; ++c) total += __expf(row[c] - largest);
  const float inverse = 1.f / total;
  for (int c = 0; c < kClasses; ++c) row[c] = __expf(row[c] - largest) * inverse;
  __syncthreads();
  for (int i = threadIdx.x; i < kRows * kClasses; i += kRows) out[i] = flat[i];
}

void launch(const float* in, float* out) { softmax_rows<<<1, kRows>>>(in, out); }
