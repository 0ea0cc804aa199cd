BEGIN_THREAD
auto [a, b] = make_int2(2, 1);
PROBE s[a * lane + b];
END_THREAD
