BEGIN_THREAD
int* p = (int*)(((uintptr_t)(s + 1) + 3) & ~(uintptr_t)3);
PROBE s[2 * lane + (p - s)];
END_THREAD
