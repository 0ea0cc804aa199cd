enum class E { a };
template <class T> constexpr int v = 2;
template <> constexpr int v<int> = 1;

BEGIN_THREAD
PROBE s[v<E> * lane + v<int>];
END_THREAD
