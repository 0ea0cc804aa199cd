// A macro has the name of the array. A fix takes 1,056 wavefronts to 64.
#pragma bankscope block(32, 32)
#define board(r, c) board[(r) * 32 + (c)]
__global__ void flip(const float* in, float* out) {
  __shared__ float board[32 * 32];
  board(threadIdx.y, threadIdx.x) = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = board(threadIdx.x, threadIdx.y);
}
