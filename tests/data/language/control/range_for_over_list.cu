BEGIN_THREAD
int sum = 0;
for (int part : {lane, 1, lane}) sum += part;
PROBE s[sum];
END_THREAD
