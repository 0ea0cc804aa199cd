BEGIN_THREAD
int* p = s + 1;
PROBE p[2 * lane];
END_THREAD
