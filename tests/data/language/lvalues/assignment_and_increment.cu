BEGIN_THREAD
int a = 4;
++a %= 3;
(a *= lane) += 1;
PROBE s[a];
END_THREAD
