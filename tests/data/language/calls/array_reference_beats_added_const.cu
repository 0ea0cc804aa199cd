int pitch(const int*) { return 3; }
template <int N> int pitch(int (&)[N]) { return N; }

BEGIN_THREAD
int pair[2] = {};
PROBE s[pitch(pair) * lane + 1];
END_THREAD
