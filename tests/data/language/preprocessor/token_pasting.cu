#define CAT(a, b) a##b

BEGIN_THREAD
int v2 = 2;
PROBE s[CAT(la, ne) * CAT(v, 2) + 1];
END_THREAD
