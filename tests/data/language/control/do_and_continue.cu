BEGIN_THREAD
int i = 0, k = 0;
do {
  if (k % 2) continue;
  i += 2;
} while (++k <= 2 * lane);
PROBE s[i - 1];
END_THREAD
