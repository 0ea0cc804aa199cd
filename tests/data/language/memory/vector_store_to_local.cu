BEGIN_THREAD
int r[4];
reinterpret_cast<int4&>(r[0]) = make_int4(0, 1, 2, 3);
PROBE s[lane * r[2] + r[1]];
END_THREAD
