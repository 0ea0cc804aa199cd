struct A {
  int v, w;
  A& operator=(int x) {
    v = 0;
    return *this;
  }
};

BEGIN_THREAD
A a{};
a = {2, 1};
PROBE s[a.v * lane + a.w];
END_THREAD
