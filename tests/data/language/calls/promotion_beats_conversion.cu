int f(int) { return 0; }
int f(double) { return 2; }

BEGIN_THREAD
PROBE s[f(1.0f) * lane + 1];
END_THREAD
