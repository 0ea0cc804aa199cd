// All-pairs gravity, a tile of bodies at a time, in a loop whose length the compiler does not know.
static __device__ float3 pull(float4 self, float4 other, float3 acceleration) {
  const float3 r = make_float3(other.x - self.x, other.y - self.y, other.z - self.z);
  const float inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + 1e-4f);
  const float strength = other.w * inverse * inverse * inverse;
  acceleration.x += r.x * strength;
  acceleration.y += r.y * strength;
  acceleration.z += r.z * strength;
  return acceleration;
}

__global__ void nbody_tiles(const float4* bodies, float3* accelerations, int count) {
  extern __shared__ float4 tile[];
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 self = bodies[id];
  float3 acceleration = {0.0f, 0.0f, 0.0f};
  for (int first = 0; first < count; first += blockDim.x) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (unsigned j = 0; j < blockDim.x; ++j) acceleration = pull(self, tile[j], acceleration);
    __syncthreads();
  }
  accelerations[id] = acceleration;
}

void launch(const float* in, float* out) {
  nbody_tiles<<<1, 64, 64 * sizeof(float4)>>>((const float4*)in, (float3*)out, 192);
}
