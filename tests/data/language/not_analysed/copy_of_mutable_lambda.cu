BEGIN_THREAD
auto f = [n = 0]() mutable { return ++n; };
auto g = f;
f();
s[g()];
END_THREAD
