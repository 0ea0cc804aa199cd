template <class T> constexpr int v = 2;
template <> constexpr int v<long> = 1;

BEGIN_THREAD
PROBE s[v<long long> * lane + v<int64_t>];
END_THREAD
