struct A {
  int v;
  int at() const { return v; }
  int& at() { return v; }
};

BEGIN_THREAD
A a{0};
a.at() = 2;
PROBE s[a.v * lane + 1];
END_THREAD
