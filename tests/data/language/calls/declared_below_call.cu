int f(long) { return 2; }
int early() { return f(1); }
int f(int) { return 1; }

BEGIN_THREAD
PROBE s[early() * lane + f(1)];
END_THREAD
