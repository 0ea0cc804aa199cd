// A race, whose barrier belongs after the `if`, at the end of the outer loop's body. One that is put inside the `if` is
// reached by only 40 of the 64 threads.
#pragma bankscope block(64)
__global__ void reverse_rows(const float* in, float* out) {
  __shared__ float s[64];
  for (int row = 0; row < 3; ++row) {
    s[threadIdx.x] = in[row * 64 + threadIdx.x];
    __syncthreads();
    if (threadIdx.x < 40) {
      out[row * 40 + threadIdx.x] = s[39 - threadIdx.x];
    }
  }
}
