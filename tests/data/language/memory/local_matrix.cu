BEGIN_THREAD
int local[2][2] = {{0, 1}, {2, 3}};
PROBE s[lane * local[1][0] + local[0][1]];
END_THREAD
