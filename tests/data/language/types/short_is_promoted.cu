BEGIN_THREAD
short h = -1;
PROBE s[2 * lane - h];
END_THREAD
