union U {
  unsigned w;
  unsigned char b[4];
};

BEGIN_THREAD
U u;
u.w = 0x0201;
PROBE s[lane * u.b[1] + u.b[0]];
END_THREAD
