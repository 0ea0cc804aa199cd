void up(int& x) { x += 2; }

BEGIN_THREAD
int a = 0, b = 0;
up(lane % 2 ? a : b);
PROBE s[(a + b) * lane + 1];
END_THREAD
