BEGIN_THREAD
int a = 1, b = 2;
if (lane < 99) std::swap(a, b);
PROBE s[a * lane + b];
END_THREAD
