BEGIN_THREAD
int local[32];
for (int i = 0; i < 32; ++i) local[i] = 2 * i;
PROBE s[local[lane] + 1];
END_THREAD
