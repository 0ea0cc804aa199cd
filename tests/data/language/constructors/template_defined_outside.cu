template <int N>
struct A {
  int a;
  A(int x);
};
template <int N>
A<N>::A(int x) : a(N * x) {}

BEGIN_THREAD
PROBE s[A<2>(lane).a + 1];
END_THREAD
