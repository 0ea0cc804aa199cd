BEGIN_THREAD
PROBE s[int(fminf(2 * lane + 1, 99) / 2 * 2)];
END_THREAD
