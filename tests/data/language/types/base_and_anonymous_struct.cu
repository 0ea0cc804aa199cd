struct In {
  int a, b = 1;
};
struct Out : In {
  struct {
    int c;
  };
};

BEGIN_THREAD
Out o;
o.a = o.c = lane;
PROBE s[o.a + o.c + o.b];
END_THREAD
