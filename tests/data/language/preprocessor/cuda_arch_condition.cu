#if __CUDA_ARCH__ >= 800 && defined(__CUDACC__) && !defined NOTHING
#define K 2
#else
#define K 3
#endif

BEGIN_THREAD
PROBE s[K * lane + 1];
END_THREAD
