BEGIN_THREAD
int k = 2;
auto outer = [&] {
  auto inner = [=] { return k; };
  k = 1;
  return inner();
};
int stride = outer();
PROBE s[stride * lane + k];
END_THREAD
