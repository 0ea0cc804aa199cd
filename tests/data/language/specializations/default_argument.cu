template <class T, int N = 4>
struct A {
  static const int v = N;
};
template <>
struct A<char> {
  static const int v = 1;
};

BEGIN_THREAD
PROBE s[A<char, 2>::v * lane + A<char>::v];
END_THREAD
