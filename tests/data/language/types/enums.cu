enum { A, B, C };
enum class E : char { X = 1, Y };

BEGIN_THREAD
PROBE s[lane * (int)E::Y + B];
END_THREAD
