namespace padded { int pitch(int) { return 3; } }
int pitch(long) { return 2; }
int above() { return pitch(0); }
using padded::pitch;

BEGIN_THREAD
PROBE s[above() * lane + pitch(0) - 2];
END_THREAD
