// Attention with an online softmax: four tiles carved from one allocation, with run-time sizes.
#include <math.h>

__global__ void attention_tiles(const float* Q, const float* K, const float* V, float* O, const int keys, const int d,
                                const int tileKeys, const float scale) {
  extern __shared__ float sram[];
  const int t = threadIdx.x, tileSize = tileKeys * d;
  float* q = sram;
  float* k = &sram[tileSize];
  float* v = &sram[tileSize * 2];
  float* scores = &sram[tileSize * 3];
  for (int x = 0; x < d; x++) q[t * d + x] = Q[t * d + x];
  float largest = -INFINITY, total = 0;
  for (int first = 0; first < keys; first += tileKeys) {
    for (int x = 0; x < d; x++) {
      k[t * d + x] = K[(first + t) * d + x];
      v[t * d + x] = V[(first + t) * d + x];
    }
    __syncthreads();
    const float before = largest;
    for (int y = 0; y < tileKeys; y++) {
      float dot = 0;
      for (int x = 0; x < d; x++) dot += q[t * d + x] * k[y * d + x];
      scores[tileKeys * t + y] = dot * scale;
      largest = fmaxf(largest, dot * scale);
    }
    const float fade = __expf(before - largest);
    total *= fade;
    for (int y = 0; y < tileKeys; y++) {
      scores[tileKeys * t + y] = __expf(scores[tileKeys * t + y] - largest);
      total += scores[tileKeys * t + y];
    }
    for (int x = 0; x < d; x++) {
      float weighted = 0;
      for (int y = 0; y < tileKeys; y++) weighted += scores[tileKeys * t + y] * v[y * d + x];
      O[t * d + x] = O[t * d + x] * fade + weighted;
    }
    __syncthreads();
  }
  for (int x = 0; x < d; x++) O[t * d + x] /= total;
}

void launch(const float* in, float* out) {
  const int tileKeys = 32, d = 16;
  const int bytes = (3 * tileKeys * d + tileKeys * tileKeys) * sizeof(float);
  attention_tiles<<<1, tileKeys, bytes>>>(in, in + 4096, in + 8192, out, 64, d, tileKeys, 0.25f);
}
