struct A {
  int k;
  __device__ A(int x) : k(x) {}
  int operator()(int i) const { return k * i + one(); }
  static int one() { return 1; }
};

BEGIN_THREAD
A a(2);
PROBE s[a(lane)];
END_THREAD
