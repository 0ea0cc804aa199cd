BEGIN_THREAD
int i = 2 * lane + 1;
if (lane < 32) [[likely]] i += 0;
else [[unlikely]] i = 0;
PROBE s[i];
END_THREAD
