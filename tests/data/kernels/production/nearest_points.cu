// The nearest of a run-time number of float3 points, which are three accesses each until the loop is unrolled.
#include <float.h>

#define MAX_POINTS 128

__global__ void nearest_points(const float3* points, float* out, int count) {
  __shared__ float3 cached[MAX_POINTS];
  if (threadIdx.x < count) cached[threadIdx.x] = points[threadIdx.x];
  __syncthreads();
  const float3 query = points[MAX_POINTS + threadIdx.x];
  float best = FLT_MAX;
  for (int i = 0; i < count; i++) {
    const float dx = cached[i].x - query.x, dy = cached[i].y - query.y, dz = cached[i].z - query.z;
    best = fminf(best, dx * dx + dy * dy + dz * dz);
  }
  out[threadIdx.x] = best;
}

void launch(const float* in, float* out) { nearest_points<<<1, MAX_POINTS>>>((const float3*)in, out, 102); }
