struct A {
  int k, c;
};

BEGIN_THREAD
A a{.k = 2, .c = 1};
PROBE s[a.k * lane + a.c];
END_THREAD
