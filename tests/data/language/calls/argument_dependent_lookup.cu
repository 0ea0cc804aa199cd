namespace n {
struct A {
  int v;
};
int f(A a) { return 2 * a.v; }
}  // namespace n

BEGIN_THREAD
PROBE s[f(n::A{lane}) + 1];
END_THREAD
