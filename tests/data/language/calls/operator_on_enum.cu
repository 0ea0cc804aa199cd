enum Side { left, right };
int operator*(Side, int x) { return 2 * x; }

BEGIN_THREAD
PROBE s[left * lane + right];
END_THREAD
