struct V { int v; };
struct P {
  V a{2}, b{1};
  V* operator->() { return &a; }
  V& operator*() { return b; }
};

BEGIN_THREAD
P p;
PROBE s[p->v * lane + (*p).v];
END_THREAD
