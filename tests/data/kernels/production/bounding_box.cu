// The bounds of generated points, gathered by atomics in four scalars, and each point's place within them.
#include <climits>

__global__ void bounding_box(int* out, unsigned seed) {
  __shared__ int left, top, right, bottom;
  if (threadIdx.x == 0) {
    left = top = INT_MAX;
    right = bottom = INT_MIN;
  }
  __syncthreads();
  const unsigned hash = (threadIdx.x + seed) * 2654435761u;
  const int x = hash >> 22, y = hash >> 8 & 1023;
  atomicMin(&left, x);
  atomicMin(&top, y);
  atomicMax(&right, x);
  atomicMax(&bottom, y);
  __syncthreads();
  out[threadIdx.x] = (y - top) * (right - left + 1) + (x - left) + bottom;
}

void launch(const float*, float* out) { bounding_box<<<1, 192>>>((int*)out, 5); }
