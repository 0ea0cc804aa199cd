int n = 1;
#define n (n + 2 * lane)

BEGIN_THREAD
PROBE s[n];
END_THREAD
