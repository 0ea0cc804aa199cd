struct Pitch {
  int kept = 1;
  operator short() { return 3; }
  operator const int&() const { return kept; }
};

BEGIN_THREAD
Pitch pitch;
const int& seen = pitch;
pitch.kept = 2;
PROBE s[seen * lane + 1];
END_THREAD
