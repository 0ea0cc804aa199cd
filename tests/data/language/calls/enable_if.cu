template <int N>
std::enable_if_t<N == 0, int> f() {
  return 1;
}
template <int N, std::enable_if_t<N != 0, int> = 0>
int f() {
  return 2;
}

BEGIN_THREAD
PROBE s[f<5>() * lane + f<0>()];
END_THREAD
