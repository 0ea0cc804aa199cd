struct B {
  virtual int f() { return 1; }
};
struct D : B {
  int f() { return 2; }
};

BEGIN_THREAD
D d;
B& b = d;
s[b.f() * lane];
END_THREAD
