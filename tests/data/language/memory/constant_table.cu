__constant__ int table[] = {1, 3, 5, 7};

BEGIN_THREAD
PROBE s[table[lane % 4] + lane / 4 * 8];
END_THREAD
