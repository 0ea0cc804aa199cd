// A fix must hold for edge = 1 too, so W stays 32.
// bankscope: block(32) arg(edge, 0)
constexpr int W = 32;
__global__ void k(float* o, int edge) {
  __shared__ float s[32][W];
  int t = threadIdx.x;
  for (int r = 0; r < 32; r++) s[r][t] = r + t;
  __syncthreads();
  o[t] = s[t][0];
  if (edge) o[t] = s[t][W - 1];
  o[32] = 0;
}
