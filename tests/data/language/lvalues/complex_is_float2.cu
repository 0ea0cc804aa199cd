void two(float2& v) { v.x = 2; }

BEGIN_THREAD
cuComplex c{};
two(c);
PROBE s[int(c.x) * lane + 1];
END_THREAD
