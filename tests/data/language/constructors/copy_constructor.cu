struct A {
  int copies = 0;
  A() {}
  A(const A& other) : copies(other.copies + 1) {}
};
int count(A a) { return a.copies; }

BEGIN_THREAD
A a = A();
A b = a;
PROBE s[count(b) * lane + b.copies];
END_THREAD
