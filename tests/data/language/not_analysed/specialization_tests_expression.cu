template <class T, class = void> constexpr int v = 1;
template <class T> constexpr int v<T, decltype(void(T() % 2))> = 2;

BEGIN_THREAD
s[v<float> * lane];
END_THREAD
