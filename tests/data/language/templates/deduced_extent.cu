template <class T, int N>
int count(T (&)[N]) {
  return N;
}

BEGIN_THREAD
PROBE s[count(s) / 2048 * lane + 1];
END_THREAD
