struct A {
  int v;
  friend A operator+(A a, A b) { return {a.v + b.v}; }
  friend int get(A a) { return a.v; }
};

BEGIN_THREAD
PROBE s[get(A{lane} + A{lane + 1})];
END_THREAD
