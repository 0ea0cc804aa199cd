template <class T>
struct Wide {
  using type = T;
};
template <>
struct Wide<int> {
  using type = int2;
};
template <class T>
void f(T* p) {
  PROBE ((typename Wide<T>::type*)p)[lane].y;
}

BEGIN_THREAD
f(s);
END_THREAD
