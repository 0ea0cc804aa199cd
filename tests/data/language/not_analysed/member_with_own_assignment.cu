struct A {
  int v;
  void operator=(const A& other) { v = 2 * other.v; }
};
struct B { A a; };

BEGIN_THREAD
B x{{lane}}, y{};
y = x;
s[y.a.v];
END_THREAD
