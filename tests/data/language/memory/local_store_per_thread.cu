BEGIN_THREAD
int local[2] = {};
local[lane % 2] = lane;
PROBE s[2 * (local[0] + local[1]) + 1];
END_THREAD
