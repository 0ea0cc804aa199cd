BEGIN_THREAD
int n = 0;
for (int* p = s + 1; p >= s; --p) ++n;
PROBE s[n * lane + 1];
END_THREAD
