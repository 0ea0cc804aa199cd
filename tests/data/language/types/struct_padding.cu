struct P {
  char c;
  double d;
  short h;
};

BEGIN_THREAD
PROBE s[lane * sizeof(P) / 12 + alignof(P) / 8];
END_THREAD
