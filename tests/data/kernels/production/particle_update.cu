// Moves particles held as structs of six floats, which pass through shared memory to be read and written in order.
struct Particle {
  float position[3];
  float velocity[3];

  __device__ void advance(float dt) {
    for (int axis = 0; axis < 3; ++axis) position[axis] += velocity[axis] * dt;
  }
};

constexpr int kCount = 64, kFloats = sizeof(Particle) / sizeof(float);

__global__ void particle_update(const float* in, float* out, float dt) {
  __shared__ Particle particles[kCount];
  float* raw = reinterpret_cast<float*>(particles);
  for (int i = 0; i < kFloats; ++i) raw[i * kCount + threadIdx.x] = in[i * kCount + threadIdx.x];
  __syncthreads();
  particles[threadIdx.x].advance(dt);
  __syncthreads();
  for (int i = 0; i < kFloats; ++i) out[i * kCount + threadIdx.x] = raw[i * kCount + threadIdx.x];
}

void launch(const float* in, float* out) { particle_update<<<1, kCount>>>(in, out, 0.01f); }
