BEGIN_THREAD
{
  int k = 2, one = 1;
  auto f = [k, &one](int x) { return k * x + one; };
  k = 9;
  PROBE s[f(lane)];
}
END_THREAD
