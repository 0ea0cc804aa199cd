// Factorises a 16 x 16 block with one thread for each row, subtracting in place.
#define N 16

__global__ void lu_diagonal(const float* in, float* out) {
  __shared__ float m[N][N];
  const int t = threadIdx.x;
  for (int i = 0; i < N; i++) m[i][t] = in[i * N + t];
  __syncthreads();
#pragma unroll 1
  for (int i = 0; i < N - 1; i++) {
    if (t > i) {
      for (int j = 0; j < i; j++) m[t][i] -= m[t][j] * m[j][i];
      m[t][i] /= m[i][i];
    }
    __syncthreads();
    if (t > i) {
      for (int j = 0; j < i + 1; j++) m[i + 1][t] -= m[i + 1][j] * m[j][t];
    }
    __syncthreads();
  }
  for (int i = 0; i < N; i++) out[i * N + t] = m[i][t];
}

void launch(const float* in, float* out) { lu_diagonal<<<1, N>>>(in, out); }
