namespace n {
int f(int) { return 1; }
}  // namespace n
int f(float) { return 2; }
using n::f;

BEGIN_THREAD
PROBE s[f(1.0f) * lane + f(1)];
END_THREAD
