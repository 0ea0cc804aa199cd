struct A {
  int v;
  A(int x = 2) : v(x) {}
};

BEGIN_THREAD
A a[2] = {1};
PROBE s[a[1].v * lane + a[0].v];
END_THREAD
