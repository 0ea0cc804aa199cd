BEGIN_THREAD
int& r = s[2 * lane + 1];
PROBE r = 0;
END_THREAD
