// Edges of an 8-bit image, from a tile with a clamped border.
#define W 32
#define H 8

__global__ void sobel_bytes(const unsigned char* in, unsigned char* out, int width, int height) {
  __shared__ unsigned char tile[H + 2][W + 2];
  for (int y = threadIdx.y; y < H + 2; y += H)
    for (int x = threadIdx.x; x < W + 2; x += W)
      tile[y][x] = in[min(max(y - 1, 0), height - 1) * width + min(max(x - 1, 0), width - 1)];
  __syncthreads();
  const int x = threadIdx.x + 1, y = threadIdx.y + 1;
  const int across = tile[y - 1][x + 1] + 2 * tile[y][x + 1] + tile[y + 1][x + 1] - tile[y - 1][x - 1] -
                     2 * tile[y][x - 1] - tile[y + 1][x - 1];
  const int down = tile[y + 1][x - 1] + 2 * tile[y + 1][x] + tile[y + 1][x + 1] - tile[y - 1][x - 1] -
                   2 * tile[y - 1][x] - tile[y - 1][x + 1];
  out[threadIdx.y * width + threadIdx.x] = min(abs(across) + abs(down), 255);
}

void launch(const float* in, float* out) {
  sobel_bytes<<<1, dim3(W, H)>>>((const unsigned char*)in, (unsigned char*)out, 640, 480);
}
