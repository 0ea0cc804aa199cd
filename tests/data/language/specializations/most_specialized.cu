template <class T> struct P { static constexpr int v = 0; };
template <class T> struct P<T*> { static constexpr int v = 1; };
template <class T> struct P<const T*> { static constexpr int v = 2; };

BEGIN_THREAD
PROBE s[P<const int*>::v * lane + P<int*>::v];
END_THREAD
