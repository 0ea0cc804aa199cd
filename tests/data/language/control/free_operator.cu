int2 operator+(int2 a, int2 b) { return {a.x + b.x, a.y + b.y}; }

BEGIN_THREAD
int2 p = {lane, 0}, q = {lane, 1};
int2 r = p + q;
PROBE s[r.x + r.y];
END_THREAD
