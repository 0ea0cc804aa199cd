template <class T = int> struct W {
  T v;
  W(T x) : v(x) {}
};

BEGIN_THREAD
W w(2.5);
s[int(w.v * 2)];
END_THREAD
