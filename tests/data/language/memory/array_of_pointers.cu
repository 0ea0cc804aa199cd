BEGIN_THREAD
int* both[2] = {s, s + 1};
PROBE both[1][2 * lane];
END_THREAD
