void twice(int& x, int by = 2) { x *= by; }

BEGIN_THREAD
int i = lane;
twice(i);
PROBE s[i + 1];
END_THREAD
