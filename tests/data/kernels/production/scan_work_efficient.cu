// An up-sweep and down-sweep scan of a run-time length, padded by one word in 32.
#define LOG_BANKS 5
#define PADDING(i) ((i) >> LOG_BANKS)

__global__ void scan_work_efficient(const float* in, float* out, int n) {
  extern __shared__ float tree[];
  const int t = threadIdx.x, low = t, high = t + n / 2;
  tree[low + PADDING(low)] = in[low];
  tree[high + PADDING(high)] = in[high];
  int gap = 1;
  for (int live = n >> 1; live > 0; live >>= 1) {
    __syncthreads();
    if (t < live) {
      int a = gap * (2 * t + 1) - 1, b = gap * (2 * t + 2) - 1;
      a += PADDING(a);
      b += PADDING(b);
      tree[b] += tree[a];
    }
    gap *= 2;
  }
  if (t == 0) tree[n - 1 + PADDING(n - 1)] = 0;
  for (int live = 1; live < n; live *= 2) {
    gap >>= 1;
    __syncthreads();
    if (t < live) {
      int a = gap * (2 * t + 1) - 1, b = gap * (2 * t + 2) - 1;
      a += PADDING(a);
      b += PADDING(b);
      const float left = tree[a];
      tree[a] = tree[b];
      tree[b] += left;
    }
  }
  __syncthreads();
  out[low] = tree[low + PADDING(low)];
  out[high] = tree[high + PADDING(high)];
}

void launch(const float* in, float* out) {
  const int n = 512;
  scan_work_efficient<<<1, n / 2, (n + PADDING(n)) * sizeof(float)>>>(in, out, n);
}
