enum class R { A };
enum class C { A };
int f(R) { return 1; }
int f(C) { return 2; }

BEGIN_THREAD
PROBE s[f(C::A) * lane + f(R::A)];
END_THREAD
