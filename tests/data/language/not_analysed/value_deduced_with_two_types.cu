template <int N, unsigned Pad> struct Pitch { static constexpr int value = 2; };
template <int N> struct Pitch<N, N> { static constexpr int value = 3; };

BEGIN_THREAD
PROBE s[Pitch<2, 1>::value * lane + 1];
END_THREAD
