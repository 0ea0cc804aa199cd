template <class T>
constexpr int words = sizeof(T) / 4;
template <class T>
using Same = T;

BEGIN_THREAD
Same<Same<int>> i = lane;
PROBE s[words<double> * i + (8 >> 3)];
END_THREAD
