// Each half-warp packs the generated values that it keeps, by a vote and a __syncwarp of its own.
__global__ void warp_compaction(unsigned* out, unsigned seed) {
  __shared__ unsigned packed[128];
  __shared__ unsigned base, scale;
  const unsigned t = threadIdx.x, lane = t % 32, first = t & ~15u;
  const unsigned half = lane < 16 ? 0x0000ffffu : 0xffff0000u;
  if (t == 0) {
    base = seed * 3;
    scale = seed + 1;
  }
  __syncthreads();
  const unsigned value = (t * scale + base) * 2654435761u >> 16;
  const bool keep = value % 3 != 0;
  const unsigned kept = __ballot_sync(half, keep);
  if (keep) packed[first + __popc(kept & ((1u << lane) - 1))] = value;
  __syncwarp(half);
  if (t % 16 < __popc(kept)) out[t] = packed[t];
}

void launch(const float*, float* out) { warp_compaction<<<1, 128>>>((unsigned*)out, 11); }
