struct A {
  int a, b;
  A(int x, int y = 1);
};
A::A(int x, int y) : a(2 * x), b(y) {}

BEGIN_THREAD
A a(lane);
PROBE s[a.a + a.b];
END_THREAD
