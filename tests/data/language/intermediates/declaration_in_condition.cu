BEGIN_THREAD
if (int k = 2 * lane + 1)
  PROBE s[k];
END_THREAD
