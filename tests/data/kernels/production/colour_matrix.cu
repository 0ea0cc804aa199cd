// Applies a 3 x 3 matrix and an offset to interleaved pixels, in place.
constexpr int kPixels = 128;

__global__ void colour_matrix(const float* in, float* out) {
  __shared__ float matrix[3][3];
  __shared__ float offset[3];
  __shared__ float pixels[kPixels * 3];
  const int t = threadIdx.x;
  if (t < 9) matrix[t / 3][t % 3] = in[1024 + t];
  if (t < 3) offset[t] = in[1040 + t];
  for (int i = 0; i < 3; ++i) pixels[i * kPixels + t] = in[i * kPixels + t];
  __syncthreads();
  const float r = pixels[3 * t], g = pixels[3 * t + 1], b = pixels[3 * t + 2];
  float result[3];
  for (int c = 0; c < 3; ++c) result[c] = matrix[c][0] * r + matrix[c][1] * g + matrix[c][2] * b + offset[c];
  for (int c = 0; c < 3; ++c) out[c * kPixels + t] = result[c];
}

void launch(const float* in, float* out) { colour_matrix<<<1, kPixels>>>(in, out); }
