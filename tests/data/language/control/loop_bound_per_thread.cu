BEGIN_THREAD
int i = 1;
for (int k = 0; k < lane; ++k) i += 2;
PROBE s[i];
END_THREAD
