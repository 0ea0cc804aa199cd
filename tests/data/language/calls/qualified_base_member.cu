struct B {
  int k = 2;
  int f() { return k; }
};
struct D : B {
  int k = 1;
  int g() { return B::f() * B::k / 2; }
};

BEGIN_THREAD
D d;
PROBE s[d.g() * lane + d.k];
END_THREAD
