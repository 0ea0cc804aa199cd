struct P { int x, y; };

BEGIN_THREAD
P all[] = {1, 2, 3, 4};
PROBE s[sizeof(all) / sizeof(P) * lane + all[0].x];
END_THREAD
