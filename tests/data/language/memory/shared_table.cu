BEGIN_THREAD
__shared__ short order[32];
order[31 - lane] = 63 - 2 * lane;
__syncthreads();
PROBE s[order[lane]];
END_THREAD
