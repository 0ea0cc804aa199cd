// Sorts generated keys with their values. Which lanes swap depends on what shared memory holds.
#define SORT_SIZE 256U

template <typename T>
static __device__ inline void exchange(T& a, T& b) {
  const T held = a;
  a = b;
  b = held;
}

static __device__ inline void order(unsigned& keyA, unsigned& valueA, unsigned& keyB, unsigned& valueB, bool rising) {
  if ((keyA > keyB) == rising) {
    exchange(keyA, keyB);
    exchange(valueA, valueB);
  }
}

__global__ void bitonic_sort(unsigned* out, unsigned seed) {
  __shared__ unsigned keys[SORT_SIZE];
  __shared__ unsigned values[SORT_SIZE];
  for (unsigned half = 0; half < 2; ++half) {
    const unsigned i = threadIdx.x + half * (SORT_SIZE / 2);
    keys[i] = (i + seed) * 2654435761u >> 12;
    values[i] = i;
  }
  for (unsigned size = 2; size <= SORT_SIZE; size <<= 1) {
    const bool rising = (threadIdx.x & (size / 2)) == 0;
    for (unsigned stride = size / 2; stride > 0; stride >>= 1) {
      __syncthreads();
      const unsigned at = 2 * threadIdx.x - (threadIdx.x & (stride - 1));
      order(keys[at], values[at], keys[at + stride], values[at + stride], rising);
    }
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < SORT_SIZE; i += blockDim.x) out[i] = keys[i] ^ values[i];
}

void launch(const float*, float* out) { bitonic_sort<<<1, SORT_SIZE / 2>>>((unsigned*)out, 7); }
