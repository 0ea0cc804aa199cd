int f(long) { return 1; }
template <class... T> int f(T...) { return 2; }

BEGIN_THREAD
s[f(0) * lane];
END_THREAD
