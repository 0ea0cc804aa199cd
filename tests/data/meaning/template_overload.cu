// The template fits `int*` exactly, so K is 32.
template<class T> __device__ int f(T*){return 32;} __device__ int f(const int*){return 33;}
__global__ void k(){ __shared__ int s[4096];
int x=0; int K=f(&x);
s[threadIdx.x*(K)]=0; }
void go(){k<<<1,32>>>();}
