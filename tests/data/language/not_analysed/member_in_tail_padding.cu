struct B {
  B() {}
  int i;
  char c;
};
struct D : B { char d; };

BEGIN_THREAD
s[sizeof(D)];
END_THREAD
