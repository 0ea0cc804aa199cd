template <class T> int f(T) { return 2; }
int f(int) { return 1; }

BEGIN_THREAD
PROBE s[f<>(0) * lane + f(0)];
END_THREAD
