#include "edit/drawing.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "edit/settings.h"
#include "script/script.h"
#include "support/records.h"

namespace bankscope {
namespace {

std::string written(const std::string& text, const Drawing& drawing) {
  const ScriptRun run = runScript({"s.cu", text});
  return applyEdits(text, writeDrawing(text, run.outline, drawing, run.trace.launch.block));
}

Drawing strided(int stride) {
  return drawingOf(test::requestOf(Op::Load, 4, [=](int lane) { return lane * stride; }));
}

/// From a line to pure noise, with every kind of mask.
Drawing anyDrawing() {
  const auto below = [](int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); };
  const int run = below(2) == 0 ? 1 << below(6) : 1 + below(31);
  const int inner = below(40);
  const int outer = below(2) == 0 ? below(70) : inner * run;
  const int start = below(3) == 0 ? below(50) : 0;
  const int flip = below(3) == 0 ? below(32) : 0;
  const int shift = 1 + below(12);
  const int modulus = below(4) == 0 ? 2 + below(64) : 4096;
  const auto noise = *rc::gen::resize(100, rc::gen::arbitrary<LaneMask>());
  const LaneMask active = *rc::gen::element(allLanes, allLanes, noise, laneRun(0, below(33)), ~laneBit(below(32)),
                                            0x11111111U * below(16), laneRun(below(16), below(16)));
  const LaneMask strays = *rc::gen::element(0U, 0U, 0U, laneBit(below(32)), allLanes);
  Drawing drawing;
  for (int lane : LanesOf(active)) {
    const int mixed = lane ^ flip ^ lane >> shift;
    drawing[lane] = hasLane(strays, lane) ? below(2048) : (start + mixed % run * inner + mixed / run * outer) % modulus;
  }
  return drawing;
}

TEST(Drawing, WrittenAndEvaluatedIsThatDrawing) {
  const std::vector<std::string> scripts{"", "lane", "// note\r\nif (lane < 3) a[lane] = 0;\r\n",
                                         "#define N 4\nlane * N // why",
                                         "#pragma bankscope block(8)\n{0, 1, _, 3}[lane]\n"};
  EXPECT_TRUE(rc::check([&] {
    const Drawing drawing = anyDrawing();
    const std::string start = *rc::gen::elementOf(scripts);
    for (const ElementType element : usualElements()) {
      const std::string text =
          written(applyEdits(start, setElement(start, runScript({"s.cu", start}).outline, element)), drawing);
      RC_LOG() << text << '\n';
      const Trace trace = runScript({"s.cu", text}).trace;
      RC_ASSERT(outcomeOf(trace.diagnostics) == Outcome::Done);
      const Op op = start.find("= 0") == std::string::npos ? Op::Load : Op::Store;
      const Request wanted = test::requestOf(
          op, element.bytes, [&](int lane) { return drawing[lane] ? static_cast<int>(*drawing[lane]) : -1; });
      RC_ASSERT(trace.patterns == (wanted.active == 0 ? std::vector<Request>{} : std::vector{wanted}));
    }
  }));
}

TEST(Drawing, LeavesTheRestOfTheTextAlone) {
  EXPECT_EQ(written("// A note.\r\n#define N 4\r\nlane * N  // why\r\n", strided(2)),
            "// A note.\r\n#define N 4\r\nlane * 2  // why\r\n");
  EXPECT_EQ(written("if (lane < 4) s[lane] = 0;", strided(3)), "s[lane * 3] = 0;");
  EXPECT_EQ(written("#pragma bankscope op(store)", strided(1)), "#pragma bankscope op(store)\nlane");
  EXPECT_EQ(written("__shared__ int a[32];\na[lane];", strided(0)), "__shared__ int a[32];\na[lane];");
}

TEST(Drawing, ACopyIssuesTheVeryRequest) {
  const std::vector<test::Record>& records = test::h100Records();
  for (std::size_t i = 0; i < records.size(); i += 7) {
    Request request = records[i].request;
    const std::string text = scriptFor(request, defaultArch());
    for (int lane : LanesOf(~servedLanes(request))) request.switchOff(lane);
    Trace trace = runScript({"s.cu", text}).trace;
    ASSERT_EQ(trace.patterns.size(), 1U) << text;
    for (int lane : LanesOf(~servedLanes(request))) trace.patterns[0].switchOff(lane);
    EXPECT_EQ(trace.patterns[0], request) << text;
  }
  const Arch kepler = withBankBytes(*archNamed("sm_35"), 8);
  const std::string text = scriptFor(test::requestOf(Op::Store, 8, [](int lane) { return 2 * lane; }), kepler);
  EXPECT_EQ(text, "#pragma bankscope arch(sm_35) bank_bytes(8) element(double) op(store)\nlane * 2\n");
}

}  // namespace
}  // namespace bankscope
