#include <fmt/format.h>
#include <gmock/gmock.h>

#include "script/compiled_expressions.h"
#include "script/run_helpers.h"

namespace bankscope::test {
namespace {

/// A value leaves the script as the addresses of eight requests, a byte in each.
TEST(Arithmetic, RandomExpressionsEvaluateAsTheCompilerHasThem) {
  ASSERT_EQ(compiledExpressions.size(), 1000U);
  for (const CompiledExpression& expression : compiledExpressions) {
    const Trace trace =
        run(fmt::format(
                "__shared__ char s[256]; unsigned long long v = {};\nfor (int i = 0; i < 64; i += 8) s[v >> i & 255];",
                expression.text))
            .trace;
    ASSERT_EQ(trace.requests.size(), 8U) << expression.text << "\n" << messagesOf(trace);
    for (int lane = 0; lane < warpLanes; ++lane) {
      unsigned long long value = 0;
      for (RequestId byte = 8; byte-- > 0;) value = value << 8 | trace.patternOf(byte).address[lane];
      ASSERT_EQ(value, expression.evaluate(lane, {static_cast<unsigned>(lane)}))
          << expression.text << " in lane " << lane;
    }
  }
}

}  // namespace
}  // namespace bankscope::test
