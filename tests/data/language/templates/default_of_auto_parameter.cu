template <int N, auto Pad = 1> struct Pitch { static constexpr int value = 2; };
template <> struct Pitch<0> { static constexpr int value = 1; };

BEGIN_THREAD
PROBE s[Pitch<0, true>::value * lane + Pitch<0, 1>::value];
END_THREAD
