enum { Full = 0xffffffff };

BEGIN_THREAD
PROBE s[(Full >> 31) + 2 * lane];
END_THREAD
