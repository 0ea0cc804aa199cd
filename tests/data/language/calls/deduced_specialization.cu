template <class T>
int f(T) {
  return 1;
}
template <>
int f(float) {
  return 2;
}

BEGIN_THREAD
PROBE s[f<float>(0) * lane + f(0)];
END_THREAD
