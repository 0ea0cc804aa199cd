enum Flag : bool { Off, On };
int pitch(bool) { return 3; }
int pitch(int) { return 2; }

BEGIN_THREAD
PROBE s[pitch(On) * lane + 1];
END_THREAD
