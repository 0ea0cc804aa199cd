// The two arrays fill all 48 KiB of static shared memory, so s cannot grow, even where big is not used.
// bankscope: block(64) arg(n, 1)

__global__ void k(int* o,int n){
 int t=threadIdx.x;
__shared__ int s[32][32];
 for(int r=t/32;r<32;r+=2) s[r][t%32]=r*100+t;
 __syncthreads();
 o[t]=s[t%32][t/32];
 if(n==0){ __shared__ int big[11264];
 big[t*100]=1;
 __syncthreads();
 o[t]+=big[(63-t)*100];
 }
}
