int f(int x, int k = 2);
int f(int x, int k) { return k * x; }

BEGIN_THREAD
PROBE s[f(lane) + 1];
END_THREAD
