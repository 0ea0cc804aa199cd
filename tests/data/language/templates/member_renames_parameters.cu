template <int A, int B> struct S { int f(int x); };
template <int B, int A> int S<B, A>::f(int x) { return B * x + A; }

BEGIN_THREAD
PROBE s[S<2, 1>().f(lane)];
END_THREAD
