// The pitch is unknown after the call, which may change it.
__global__ void k(int p) { __shared__ float s[2048]; s[threadIdx.x * p] = 1; }
int main(int c, char** v) {
  int p = 1;
  CommandLineArgs args(c, v);
  args.GetCmdLineArgument("pitch", p);  // as in CUB and CUTLASS examples
  k<<<1, 32>>>(p);
}
