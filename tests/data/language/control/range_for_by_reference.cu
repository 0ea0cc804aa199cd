BEGIN_THREAD
int parts[3] = {lane, lane, 0}, sum = 0;
for (int& p : parts) ++p;
for (auto p : parts) sum += p;
PROBE s[sum - 2];
END_THREAD
