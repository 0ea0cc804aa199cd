int next() {
  static int n = 0;
  return ++n;
}

BEGIN_THREAD
s[next()];
END_THREAD
