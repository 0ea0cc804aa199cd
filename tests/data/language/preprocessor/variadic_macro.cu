#define SUM(first, ...) (first + add(__VA_ARGS__))
int add(int a, int b) { return a + b; }

BEGIN_THREAD
PROBE s[SUM(1, lane, lane)];
END_THREAD
