BEGIN_THREAD
int* p = &s[100];
p -= 99;
PROBE *(p + 2 * lane);
END_THREAD
