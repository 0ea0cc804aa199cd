template <class T, class = void>
struct A {
  static const int v = 1;
};
template <class T>
struct A<T, std::enable_if_t<sizeof(T) == 2>> {
  static const int v = 2;
};

BEGIN_THREAD
PROBE s[A<short>::v * lane + A<int>::v];
END_THREAD
