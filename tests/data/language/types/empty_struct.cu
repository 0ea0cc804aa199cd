BEGIN_THREAD
struct E {};
struct W {
  E e[4];
  int x;
} w;
w.x = lane;
PROBE s[2 * w.x + sizeof w / 8];
END_THREAD
