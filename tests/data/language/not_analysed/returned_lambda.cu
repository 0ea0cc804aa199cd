auto times(int k) {
  return [=](int x) { return k * x; };
}

BEGIN_THREAD
auto f = times(2);
s[f(lane)];
END_THREAD
