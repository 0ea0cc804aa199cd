// With n = 0 the other member reads the same bytes, so the layout of s must stay.
// bankscope: block(64) arg(n, 1)
union W{int s[32][32]; int f[1024];};
__global__ void k(int* o,int n){
 int t=threadIdx.x;
__shared__ W w;
 for(int r=t/32;r<32;r+=2) w.s[r][t%32]=r*100+t;
 __syncthreads();
 o[t]=w.s[t%32][t/32];
 if(n==0) o[t]+=w.f[t*9];

}
