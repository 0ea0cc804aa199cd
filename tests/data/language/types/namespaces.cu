namespace a::b {
constexpr int K = 2;
}
namespace c = a::b;
using namespace a;

BEGIN_THREAD
PROBE s[lane * c::K + b::K / 2];
END_THREAD
