struct A {
  int k, c;
};

BEGIN_THREAD
A a{.c = 1};
s[a.c];
END_THREAD
