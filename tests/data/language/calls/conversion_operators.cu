struct A {
  int kept = 0;
  operator float() const { return 2; }
  operator int&() { return kept; }
};

BEGIN_THREAD
A a;
int& r = a;
++r;
const A c;
float f = c;
PROBE s[int(f) * lane + a.kept];
END_THREAD
