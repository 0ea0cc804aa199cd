BEGIN_THREAD
dim3 d(2);
int2 p = make_int2(lane, 1);
PROBE s[p.x * d.x + p.y * d.z];
END_THREAD
