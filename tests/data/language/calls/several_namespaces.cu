namespace a { int f(int) { return 2; } }
namespace b { int f(float) { return 1; } }
using namespace a;
using namespace b;

BEGIN_THREAD
PROBE s[f(0) * lane + f(0.0f)];
END_THREAD
