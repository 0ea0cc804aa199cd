BEGIN_THREAD
unsigned char c = 257 + 2 * lane;
PROBE s[c];
END_THREAD
