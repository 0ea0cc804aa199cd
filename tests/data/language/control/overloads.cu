int f(float) { return 0; }
int f(int) { return 1; }

BEGIN_THREAD
PROBE s[2 * lane + f(1) + f(1.0f)];
END_THREAD
