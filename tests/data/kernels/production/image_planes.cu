// Turns packed RGB bytes into planes, rotated by a quarter turn.
#include <stdint.h>

enum class Channel : uint8_t { Red, Green, Blue, Count };
constexpr int kEdge = 32, kChannels = static_cast<int>(Channel::Count);

union Row {
  uint32_t words[kEdge * kChannels / 4];
  uint8_t bytes[kEdge * kChannels];
};

__global__ void image_planes(const uint32_t* in, uint8_t* out) {
  __shared__ Row rows[kEdge];
  constexpr int wordsInRow = sizeof(Row) / sizeof(uint32_t);
  for (int y = threadIdx.y; y < kEdge; y += blockDim.y) {
    if (threadIdx.x >= wordsInRow) continue;
    rows[y].words[threadIdx.x] = in[y * wordsInRow + threadIdx.x];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < kEdge; y += blockDim.y) {
    const uint8_t* pixel = rows[kEdge - 1 - threadIdx.x].bytes + kChannels * y;
    for (int c = 0; c < kChannels; ++c) {
      uint8_t value;
      switch (static_cast<Channel>(c)) {
        case Channel::Red:
          value = pixel[2];
          break;
        case Channel::Blue:
          value = pixel[0];
          break;
        default:
          value = pixel[1];
      }
      out[(c * kEdge + y) * kEdge + threadIdx.x] = value;
    }
  }
}

void launch(const float* in, float* out) { image_planes<<<1, dim3(kEdge, 4)>>>((const uint32_t*)in, (uint8_t*)out); }
