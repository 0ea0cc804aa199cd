// Each tile of eight threads transposes a small matrix of its own, and waits only for itself.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

constexpr int kEdge = 8, kTiles = 8;

__global__ void tile_transposes(const float* in, float* out, int batches) {
  __shared__ float staged[kTiles][kEdge][kEdge + 1];
  const auto tile = cg::tiled_partition<kEdge>(cg::this_thread_block());
  const int own = threadIdx.x / kEdge, x = tile.thread_rank();
  for (int batch = 0; batch < batches; ++batch) {
    const int first = (batch * kTiles + own) * kEdge * kEdge;
    for (int y = 0; y < kEdge; ++y) staged[own][y][x] = in[first + y * kEdge + x];
    tile.sync();
    for (int y = 0; y < kEdge; ++y) out[first + y * kEdge + x] = staged[own][x][y];
    tile.sync();
  }
}

void launch(const float* in, float* out) { tile_transposes<<<1, kTiles * kEdge>>>(in, out, 3); }
