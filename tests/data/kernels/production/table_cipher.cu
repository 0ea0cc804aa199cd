// Rounds of a table-driven cipher on a generated state, whose look-ups conflict at random.
#include <stdint.h>

#define BYTE(word, n) (((word) >> (8 * (n))) & 0xffu)

static __device__ uint32_t rotate(uint32_t x, int bits) { return (x << bits) | (x >> (32 - bits)); }

__global__ void table_cipher(uint32_t* out, uint32_t key) {
  __shared__ uint32_t table[256];
  for (uint32_t i = threadIdx.x; i < 256; i += blockDim.x) table[i] = (i * 0x01000193u + 0x811c9dc5u) * 0x9e3779b1u;
  __syncthreads();
  uint32_t state[4];
  for (int i = 0; i < 4; ++i) state[i] = (threadIdx.x * 4 + i) * 0x85ebca6bu ^ key;
  for (int round = 0; round < 4; ++round) {
    uint32_t next[4];
    for (int i = 0; i < 4; ++i) {
      next[i] = table[BYTE(state[i], 3)] ^ rotate(table[BYTE(state[(i + 1) % 4], 2)], 8) ^
                rotate(table[BYTE(state[(i + 2) % 4], 1)], 16) ^ rotate(table[BYTE(state[(i + 3) % 4], 0)], 24);
    }
    for (int i = 0; i < 4; ++i) state[i] = next[i] ^ key;
  }
  for (int i = 0; i < 4; ++i) out[threadIdx.x * 4 + i] = state[i];
}

void launch(const float*, float* out) { table_cipher<<<1, 64>>>((uint32_t*)out, 0x2b7e1516u); }
