template <int N = 2>
int f() {
  return N;
}
template <>
int f<0>() {
  return 1;
}

BEGIN_THREAD
PROBE s[f() * lane + f<0>()];
END_THREAD
