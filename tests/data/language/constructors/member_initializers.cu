struct A {
  int width = 8, pitch = width + 1;
};

BEGIN_THREAD
A a{2 * lane};
PROBE s[a.pitch];
END_THREAD
