int f(int n) {
  if (n == 0) return 1;
  return f(n - 1) + 2;
}

BEGIN_THREAD
PROBE s[f(lane)];
END_THREAD
