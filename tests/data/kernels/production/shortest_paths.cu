// One diagonal tile of blocked Floyd-Warshall.
const int B = 16;

__global__ void shortest_paths(int* distance, int pitch) {
  __shared__ int d[B][B];
  const int x = threadIdx.x, y = threadIdx.y;
  d[y][x] = distance[y * pitch + x];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < B; ++k) {
    const int through = d[y][k] + d[k][x];
    __syncthreads();
    d[y][x] = min(d[y][x], through);
    __syncthreads();
  }
  distance[y * pitch + x] = d[y][x];
}

void launch(const float*, float* out) { shortest_paths<<<1, dim3(B, B)>>>((int*)out, 256); }
