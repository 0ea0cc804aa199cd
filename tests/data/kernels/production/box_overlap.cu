// Overlap of boxes held as structs, of which each loop reads only a part.
struct alignas(16) Box {
  float left, top, right, bottom;
};

constexpr int kBoxes = 64;

__global__ void box_overlap(const Box* boxes, float* out) {
  __shared__ Box cached[kBoxes];
  __shared__ float areas[kBoxes];
  const Box own = boxes[threadIdx.x];
  cached[threadIdx.x] = own;
  areas[threadIdx.x] = 0;
  __syncthreads();
  const Box neighbour = cached[threadIdx.x ^ 5];
  const float shift = neighbour.left - neighbour.top;
#pragma unroll 4
  for (int i = 0; i < kBoxes; ++i) {
    const Box& other = cached[i];
    const float width = fminf(own.right, other.right) - fmaxf(own.left, other.left);
    areas[threadIdx.x] += fmaxf(width, 0.f);
  }
  __syncthreads();
  out[threadIdx.x] = areas[kBoxes - 1 - threadIdx.x] + shift;
}

void launch(const float* in, float* out) { box_overlap<<<1, kBoxes>>>((const Box*)in, out); }
