struct Pitch {
  int value;
  Pitch(int&) : value(2) {}
  Pitch(const long&) : value(3) {}
};

BEGIN_THREAD
int a = 0, b = 0;
Pitch pitch = lane & 1 ? a : b;
PROBE s[pitch.value * lane + 1];
END_THREAD
