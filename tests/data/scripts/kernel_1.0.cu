// Every setting of a kernel, as release 1.0 takes them. Later releases must read this file as it stands.
#pragma bankscope arch(sm_35) bank_bytes(8) long_bytes(4) kernel(rows<long, 2>)
#pragma bankscope block(32, ROWS) grid(4, 2) block_index(3, 1) dynamic_smem(4096)
// bankscope: arg(shift, 5) arg(p.pitch, 64 + PAD) slider(PAD, 0, 8)
#define ROWS 2
constexpr int PAD = 1;

struct Params {
  int pitch;
};

__global__ void other() {
  __shared__ int unused[1];
}

template <class T, int STRIDE>
__global__ void rows(Params p, int shift) {
  extern __shared__ T tile[];
  tile[ty * p.pitch + lane * STRIDE + shift + blockIdx.x * gridDim.y] = tid + warp + tx + tz;
}
