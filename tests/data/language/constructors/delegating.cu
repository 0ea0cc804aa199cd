struct A {
  int a = 0;
  A(int x, int k) : a(k * x) {}
  A(int x) : A(x, 2) {}
};

BEGIN_THREAD
PROBE s[A(lane).a + 1];
END_THREAD
