enum class R { A };
enum class C { A };
int f(R) { return 1; }
int f(C) { return 33; }

BEGIN_THREAD
s[f(C::A) * lane];
END_THREAD
