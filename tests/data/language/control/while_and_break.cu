BEGIN_THREAD
int i = 0;
while (true) {
  if (++i > 2 * lane) break;
}
PROBE s[i];
END_THREAD
