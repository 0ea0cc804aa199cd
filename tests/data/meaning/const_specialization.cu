// `P<const T>` does not apply to `float`, so K is 32.
template<class T> struct P{static constexpr int v=32;}; template<class T> struct P<const T>{static constexpr int v=33;};
__global__ void k(){ __shared__ int s[4096];
int K=P<float>::v;
s[threadIdx.x*(K)]=0; }
void go(){k<<<1,32>>>();}
