// CuTe's headers are not read, so the array's size is unknown.
#pragma bankscope block(32)
#include <cute/layout.hpp>
using Square = cute::Layout<cute::Shape<cute::_32, cute::_32>, cute::Stride<cute::_32, cute::_1>>;
__global__ void column(const float* in, float* out) {
  __shared__ float store[cute::cosize_v<Square>];
  store[threadIdx.x * 32] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = store[(31 - threadIdx.x) * 32];
}
