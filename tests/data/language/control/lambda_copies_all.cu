BEGIN_THREAD
int k = 2;
auto f = [=](int x) { return k * x + 1; };
k = 9;
PROBE s[f(lane)];
END_THREAD
