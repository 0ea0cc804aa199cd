BEGIN_THREAD
int pair[2] = {};
{
  auto& [a, b] = pair;
  a = 2;
  b = 1;
}
PROBE s[pair[0] * lane + pair[1]];
END_THREAD
