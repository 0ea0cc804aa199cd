BEGIN_THREAD
dim3 t = threadIdx;
PROBE s[2 * t.x + 1];
END_THREAD
