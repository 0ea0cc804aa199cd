// Gives each point its nearest centre. The number of features is known only at run time.
__global__ void kmeans_assign(const float* points, const float* centres, int* nearest, int clusters, int features) {
  extern __shared__ float cached[];
  for (int i = threadIdx.x; i < clusters * features; i += blockDim.x) cached[i] = centres[i];
  __syncthreads();
  float least = 3e38f;
  int choice = 0;
  for (int c = 0; c < clusters; ++c) {
    float distance = 0;
    for (int f = 0; f < features; ++f) {
      const float difference = points[f * blockDim.x + threadIdx.x] - cached[c * features + f];
      distance += difference * difference;
    }
    choice = distance < least ? c : choice;
    least = fminf(least, distance);
  }
  nearest[threadIdx.x] = choice;
}

void launch(const float* in, float* out) { kmeans_assign<<<1, 96, 5 * 12 * 4>>>(in, in + 4096, (int*)out, 5, 12); }
