// nvcc defines __GNUC__, so a V has 16 bytes.
// bankscope: block(32)
#if defined(__GNUC__)
#define AL __attribute__((aligned(16)))
#else
#define AL
#endif
struct AL V { float x, y, z; };
__global__ void k() { __shared__ V v[32]; v[threadIdx.x].x = 1; }  // sizeof 16: 4 wavefronts
