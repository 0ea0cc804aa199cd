BEGIN_THREAD
int i;
if (lane < 16)
  i = 2 * lane;
else
  i = lane + lane;
PROBE s[i + 1];
END_THREAD
