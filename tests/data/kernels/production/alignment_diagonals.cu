// Sequence alignment: one tile of the score matrix, filled an anti-diagonal at a time.
#define EDGE 32

static __device__ __host__ int largestOf(int a, int b, int c) { return max(a, max(b, c)); }

__global__ void alignment_diagonals(const int* in, int* out, int penalty) {
  __shared__ int score[EDGE + 1][EDGE + 1];
  __shared__ int match[EDGE][EDGE];
  const int t = threadIdx.x;
  if (t == 0) score[0][0] = 0;
  for (int y = 0; y < EDGE; y++) match[y][t] = in[y * EDGE + t];
  score[t + 1][0] = -(t + 1) * penalty;
  score[0][t + 1] = -(t + 1) * penalty;
  __syncthreads();
  for (int diagonal = 0;; diagonal++) {
    const int x = t + 1, y = diagonal - t + 1;
    if (y >= 1 && y <= EDGE) {
      score[y][x] = largestOf(score[y - 1][x - 1] + match[y - 1][x - 1], score[y][x - 1] - penalty,
                              score[y - 1][x] - penalty);
    }
    __syncthreads();
    if (diagonal == 2 * EDGE - 2) break;
  }
  for (int y = 0; y < EDGE; y++) out[y * EDGE + t] = score[y + 1][t + 1];
}

void launch(const float* in, float* out) { alignment_diagonals<<<1, EDGE>>>((const int*)in, (int*)out, 10); }
