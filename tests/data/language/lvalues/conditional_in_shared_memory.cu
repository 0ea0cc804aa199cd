BEGIN_THREAD
int2* p = (int2*)s;
p[0].x = p[1].x = 0;
__syncwarp();
if (lane == 0) (lane ? p[0] : p[1]).x = 2;
__syncwarp();
PROBE s[s[2] * lane + 1];
END_THREAD
