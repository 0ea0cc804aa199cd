template <int N>
int f() {
  return N;
}
template <>
int f<0>() {
  return 1;
}

BEGIN_THREAD
PROBE s[f<2>() * lane + f<0>()];
END_THREAD
