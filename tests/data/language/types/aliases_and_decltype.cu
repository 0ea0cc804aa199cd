typedef unsigned int u32;
using Index = const u32;

BEGIN_THREAD
Index i = lane;
auto j = i + i;
decltype(j) k = j + 1;
PROBE s[k];
END_THREAD
