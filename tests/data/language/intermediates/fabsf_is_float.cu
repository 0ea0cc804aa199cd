BEGIN_THREAD
PROBE s[int(fabsf(-2 * lane - 1) / 2 * 2)];
END_THREAD
