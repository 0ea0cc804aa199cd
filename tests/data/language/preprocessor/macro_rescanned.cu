#define F(x) x * 2
#define G F

BEGIN_THREAD
PROBE s[G(lane) + 1];
END_THREAD
