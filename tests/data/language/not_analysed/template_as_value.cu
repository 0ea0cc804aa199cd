template <int K = 1>
int times(int x) {
  return K * x;
}

BEGIN_THREAD
auto f = times<2>;
s[f(lane)];
END_THREAD
