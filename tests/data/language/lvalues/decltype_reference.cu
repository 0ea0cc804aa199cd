auto at(int* p) -> decltype(p[0]) { return p[0]; }

BEGIN_THREAD
int a[1] = {};
at(a) = 2;
decltype(a[0]) r = a[0];
r *= lane;
PROBE s[a[0] + 1];
END_THREAD
