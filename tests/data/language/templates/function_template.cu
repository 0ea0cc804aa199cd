template <int K, class T>
T scale(T x) {
  return K * x;
}

BEGIN_THREAD
PROBE s[scale<2>(lane) + 1];
END_THREAD
