// A swizzle takes 320 wavefronts as compiled to 288, though template parameters size the array.
#pragma bankscope kernel(stage<128, 8, 8>) block(256)
template <int ROWS, int DEPTH, int EACH>
__global__ void stage(const float4* in, float* out) {
  __shared__ float panel[DEPTH * ROWS];
  const int row = threadIdx.x / (DEPTH / 4), part = threadIdx.x % (DEPTH / 4);
  const float4 v = in[blockIdx.x * ROWS + threadIdx.x];
  panel[(part * 4 + 0) * ROWS + row] = v.x;
  panel[(part * 4 + 1) * ROWS + row] = v.y;
  panel[(part * 4 + 2) * ROWS + row] = v.z;
  panel[(part * 4 + 3) * ROWS + row] = v.w;
  __syncthreads();
  const int first = threadIdx.x / 16;
  float sum = 0;
  for (int d = 0; d < DEPTH; ++d)
    for (int i = 0; i < EACH; ++i) sum += panel[d * ROWS + first * EACH + i];
  out[threadIdx.x] = sum;
}
