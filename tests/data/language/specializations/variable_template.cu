template <class T>
constexpr int pad = 1;
template <>
constexpr int pad<short> = 2;

BEGIN_THREAD
PROBE s[pad<short> * lane + pad<int>];
END_THREAD
