BEGIN_THREAD
{
  auto f = [k = 2 * lane](int x) { return k + x; };
  PROBE s[f(1)];
}
END_THREAD
