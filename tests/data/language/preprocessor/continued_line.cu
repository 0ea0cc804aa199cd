#define AT(i) ((i) * 2 + \
 1)

BEGIN_THREAD
PROBE s[AT(lane)];
END_THREAD
