struct A {
  int v;
  A(int x);
};

BEGIN_THREAD
s[A(lane).v];
END_THREAD
