BEGIN_THREAD
int i = 0;
lane > 3 && (i = 1);
lane > 3 || ++i;
PROBE s[2 * lane + i];
END_THREAD
