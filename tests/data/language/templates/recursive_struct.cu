template <int N>
struct Log {
  static constexpr int v = 1 + Log<N / 2>::v;
};
template <>
struct Log<1> {
  static constexpr int v = 0;
};

BEGIN_THREAD
PROBE s[Log<4>::v * lane + Log<2>::v];
END_THREAD
