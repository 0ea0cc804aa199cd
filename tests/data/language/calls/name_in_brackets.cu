#define SCALED(x) (3 * (x))
int (SCALED)(int x) { return 2 * x; }

BEGIN_THREAD
PROBE s[(SCALED)(lane) + SCALED(1) - 2];
END_THREAD
