int f(int&) { return 2; }
int f(const int&) { return 1; }
int f(int&&) { return 0; }

BEGIN_THREAD
int i = 0;
const int c = 0;
PROBE s[f(i) * lane + f(c) + f(i + 1)];
END_THREAD
