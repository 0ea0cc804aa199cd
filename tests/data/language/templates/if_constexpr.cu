template <class T>
int f() {
  if constexpr (std::is_same_v<T, float>)
    return 2;
  else
    return 1;
}

BEGIN_THREAD
PROBE s[f<float>() * lane + f<int>()];
END_THREAD
