// A doubling scan between two halves of one buffer, with a branch for the threads that only copy.
enum { kThreads = 256 };

__global__ void scan_ping_pong(const float* in, float* out) {
  __shared__ float buffer[2][kThreads];
  const int t = threadIdx.x;
  int to = 0;
  buffer[to][t] = t > 0 ? in[t - 1] : 0.0f;
  __syncthreads();
  int offset = 1;
  while (offset < kThreads) {
    const int from = to;
    to = 1 - to;
    if (t >= offset)
      buffer[to][t] = buffer[from][t] + buffer[from][t - offset];
    else
      buffer[to][t] = buffer[from][t];
    __syncthreads();
    offset *= 2;
  }
  out[t] = buffer[to][t];
}

void launch(const float* in, float* out) { scan_ping_pong<<<1, kThreads>>>(in, out); }
