// Every figure that a lesson states is set in bold. Here each is recomputed, in the order in which it stands.

#include <QJsonDocument>
#include <QRegularExpression>
#include <functional>
#include <map>

#include <gmock/gmock.h>

#include "figure/choice.h"
#include "figure/export/subject.h"
#include "lessons/catalogue.h"
#include "lessons/variant.h"
#include "pipeline/analyze.h"
#include "support/files.h"

namespace bankscope {
namespace {

struct Shown {
  Analysis analysis;
  RequestId request = 0;

  const Cost& cost() const { return analysis.written.report.costs[analysis.written.trace.requests[request].pattern]; }
  const Arch& arch() const { return analysis.written.trace.launch.arch; }
};

Shown shownBy(const Lesson& lesson, const std::string& link) {
  const Variant variant = variantOf(lesson, link, sourceAnalyzer());
  Shown shown{analyze({lesson.name, variant.script})};
  shown.request = costliestRequest(shown.analysis, {.line = variant.line}).value();
  return shown;
}

using Measure = std::int64_t (*)(const Shown&);

std::int64_t wavefronts(const Shown& shown) { return shown.cost().wavefronts; }
std::int64_t sectors(const Shown& shown) { return shown.cost().sectors; }
std::int64_t ways(const Shown& shown) { return shown.cost().ways; }
std::int64_t latency(const Shown& shown) { return shown.cost().extraLatency(); }
std::int64_t floorWavefronts(const Shown& shown) { return shown.cost().freeWavefronts; }
std::int64_t laneBytes(const Shown& shown) { return shown.analysis.written.trace.patternOf(shown.request).bytes; }
std::int64_t banks(const Shown& shown) { return shown.arch().banks; }
std::int64_t wordBytes(const Shown& shown) { return shown.arch().bankBytes; }
std::int64_t allRequests(const Shown& shown) { return shown.analysis.written.report.totals.all().requests; }
std::int64_t allWavefronts(const Shown& shown) { return shown.analysis.written.report.totals.all().wavefronts; }
std::int64_t allConflicts(const Shown& shown) { return shown.analysis.written.report.totals.all().conflicts; }
std::int64_t loads(const Shown& shown) { return shown.analysis.written.report.totals[OpGroup::Load].wavefronts; }
std::int64_t compiledLoads(const Shown& shown) {
  return shown.analysis.compiled.report.totals[OpGroup::Load].wavefronts;
}
std::int64_t bytes(const Shown& shown) { return shown.analysis.written.trace.launch.sharedBytes(); }
std::int64_t bytesBeyondTheTile(const Shown& shown) { return bytes(shown) - 32 * 32 * 4; }
std::int64_t lastArrayBase(const Shown& shown) { return shown.analysis.written.trace.arrays.back().base; }
std::int64_t blocks(const Shown& shown) { return shown.analysis.written.report.occupancy.blocks; }
std::int64_t capacityKib(const Shown& shown) { return shown.arch().capacity.multiprocessorBytes / 1024; }
std::int64_t reservedKib(const Shown& shown) { return shown.arch().capacity.reservedBytes / 1024; }
std::int64_t threads(const Shown& shown) { return shown.arch().capacity.multiprocessorThreads; }

std::int64_t warpSize(const Shown& shown) {
  return laneCount(shown.analysis.written.trace.patternOf(shown.request).active);
}
std::int64_t bytesBeyondTheScan(const Shown& shown) { return bytes(shown) - 256 * 4; }

struct Claim {
  std::string variant;
  Measure measure;
};

const std::map<std::string, std::vector<Claim>>& claims() {
  static const std::map<std::string, std::vector<Claim>> all{
      {"basics", {{"", warpSize}, {"", wordBytes}, {"block=96", allRequests}}},
      {"banks",
       {{"", banks},
        {"", wordBytes},
        {"line=3", wavefronts},
        {"line=6", wavefronts},
        {"line=4", wavefronts},
        {"line=5", wavefronts}}},
      {"strides",
       {{"STRIDE=4", wavefronts},
        {"STRIDE=12", wavefronts},
        {"STRIDE=24", wavefronts},
        {"STRIDE=33", wavefronts},
        {"STRIDE=1&OFFSET=1", wavefronts},
        {"STRIDE=256", wavefronts},
        {"STRIDE=256", latency}}},
      {"broadcast",
       {{"", wavefronts},
        {"SHARE=32", wavefronts},
        {"STRIDE=32", wavefronts},
        {"SHARE=1&element=char", wavefronts},
        {"SHARE=1&element=char&arch=sm_13", ways}}},
      {"doubles",
       {{"", wavefronts},
        {"", allConflicts},
        {"STRIDE=2", wavefronts},
        {"element=float&LANES=16&block=64", allWavefronts},
        {"arch=sm_35&bank_bytes=8", wavefronts}}},
      {"wide-loads",
       {{"line=3", wavefronts},
        {"", allConflicts},
        {"line=7", wavefronts},
        {"line=4", wavefronts},
        {"line=5", wavefronts},
        {"line=6", wavefronts}}},
      {"structs",
       {{"line=8", wavefronts},
        {"line=9", wavefronts},
        {"FIELDS=2&line=8", wavefronts},
        {"FIELDS=3&line=8", wavefronts}}},
      {"transpose",
       {{"line=12", ways},
        {"", loads},
        {"PAD=1", loads},
        {"PAD=1", bytesBeyondTheTile},
        {"XOR=1", loads},
        {"N=16&PAD=1&line=9", ways},
        {"N=16&PAD=1&line=12", ways},
        {"N=16&PAD=1&arch=sm_13", allConflicts}}},
      {"reverse",
       {{"kernel=fixed&dynamic_smem=0", bytes},
        {"kernel=fixed", allConflicts},
        {"kernel=carved", bytes},
        {"kernel=carved", lastArrayBase},
        {"kernel=carved", allConflicts}}},
      {"reductions",
       {{"", banks},
        {"kernel=interleaved&line=12", ways},
        {"kernel=interleaved", allWavefronts},
        {"kernel=padded", allConflicts},
        {"kernel=padded", allWavefronts},
        {"kernel=interleaved", allRequests},
        {"kernel=padded", allRequests},
        {"kernel=interleaved&arch=sm_90", allWavefronts},
        {"kernel=padded&arch=sm_90", allWavefronts}}},
      {"profiler", {{"", loads}, {"", allConflicts}, {"LAYERS=40", loads}, {"LAYERS=40", allConflicts}}},
      {"occupancy",
       {{"", capacityKib},
        {"", threads},
        {"", reservedKib},
        {"KIB=16", blocks},
        {"KIB=48", blocks},
        {"arch=sm_75", capacityKib},
        {"arch=sm_75", threads},
        {"arch=sm_75&KIB=16", blocks},
        {"arch=sm_75&KIB=17", blocks},
        {"KIB=114", blocks}}},
      {"atomics",
       {{"", wavefronts},
        {"op=load", wavefronts},
        {"BINS=32", wavefronts},
        {"BINS=1", wavefronts},
        {"op=atomic.inc&BINS=1", wavefronts},
        {"op=atomic.cas", wavefronts}}},
      {"ldmatrix",
       {{"", laneBytes},
        {"", floorWavefronts},
        {"", ways},
        {"", wavefronts},
        {"PITCH=9", wavefronts},
        {"MASK=7", wavefronts},
        {"MASK=3", ways}}},
      {"gemm",
       {{"", allConflicts}, {"", loads}, {"", compiledLoads}, {"PAD=1", compiledLoads}, {"PAD=4", compiledLoads}}},
      {"histogram",
       {{"NOISE=0", wavefronts}, {"NOISE=3", wavefronts}, {"NOISE=63", wavefronts}, {"data=pixels,i", wavefronts}}},
      {"copies",
       {{"", wavefronts},
        {"", sectors},
        {"PAD=1", wavefronts},
        {"PAD=1", sectors},
        {"MASK=7", wavefronts},
        {"MASK=7", sectors}}},
      {"sequential",
       {{"STEP=1", allConflicts},
        {"STEP=1", allRequests},
        {"STEP=2", allRequests},
        {"STEP=2", ways},
        {"STEP=2", allWavefronts},
        {"STEP=3", allConflicts},
        {"STEP=3", allWavefronts}}},
      {"matmul", {{"", allConflicts}}},
      {"scan", {{"line=13", ways}, {"", allConflicts}, {"PAD=1", allConflicts}, {"PAD=1", bytesBeyondTheScan}}}};
  return all;
}

std::vector<std::int64_t> figuresIn(const Lesson& lesson) {
  static const QRegularExpression bold(R"(\*\*([\d,]+)\*\*)");
  const QString text = QString::fromStdString(lesson.text + lesson.question + lesson.answer + lesson.thingsToTry);
  std::vector<std::int64_t> figures;
  for (const auto& match : bold.globalMatch(text)) figures.push_back(match.captured(1).remove(',').toLongLong());
  return figures;
}

std::vector<DiagnosticCode> problemsOf(const Analysis& analysis) {
  std::vector<DiagnosticCode> codes;
  for (const Diagnostic& diagnostic : analysis.written.report.diagnostics) {
    if (diagnostic.severity != Severity::Note) codes.push_back(diagnostic.code);
  }
  return codes;
}

TEST(Lessons, AllTwentyAreBuiltInAndWhole) {
  ASSERT_EQ(builtInLessons().size(), 20U);
  for (const Lesson& lesson : builtInLessons()) {
    for (const std::string& part : {lesson.text, lesson.question, lesson.answer, lesson.thingsToTry}) {
      EXPECT_FALSE(part.empty()) << lesson.name;
    }
    const Analysis analysis = analyze({lesson.name, lesson.script});
    EXPECT_TRUE(analysis.written.report.complete) << lesson.name;
    EXPECT_THAT(problemsOf(analysis), testing::IsEmpty()) << lesson.name;
  }
}

TEST(Lessons, EveryFigureIsRight) {
  for (const Lesson& lesson : builtInLessons()) {
    std::vector<std::int64_t> computed;
    for (const Claim& claim : claims().at(lesson.name)) {
      computed.push_back(claim.measure(shownBy(lesson, "set:" + claim.variant)));
    }
    EXPECT_EQ(computed, figuresIn(lesson)) << lesson.name;
  }
}

TEST(Lessons, TheReductionsHaveTheTimesThatWereRecorded) {
  const Lesson& lesson = *std::ranges::find(builtInLessons(), "reductions", &Lesson::name);
  for (const auto& [kernel, row] : {std::pair{"interleaved", "the first"}, {"padded", "the second"}}) {
    // These files are the output of `time --json`.
    const std::string text = test::contentsOf(test::dataPath(fmt::format("measured/h100-time-{}.json", kernel)));
    const double recorded = QJsonDocument::fromJson(QByteArray::fromStdString(text))["microseconds"].toDouble();
    EXPECT_THAT(lesson.answer, testing::ContainsRegex(fmt::format("{} [^\n]* {:.1f} µs", row, recorded)));
  }
}

TEST(Lessons, EveryLinkLeadsToARequestAndOnlyToTheBugsThatItPromises) {
  const std::map<std::string, DiagnosticCode> promised{
      {"set:kernel=fixed&dynamic_smem=0&BARRIER=0&view=timeline", DiagnosticCode::Race},
      {"set:SECOND=0&view=timeline", DiagnosticCode::Race},
      {"set:kernel=carved&arg=n,63&block=63&view=memory", DiagnosticCode::Misaligned}};
  for (const Lesson& lesson : builtInLessons()) {
    for (const std::string& link : linksOf(lesson)) {
      SCOPED_TRACE(lesson.name + " " + link);
      const std::string view = variantOf(lesson, link, sourceAnalyzer()).view;
      EXPECT_TRUE(view.empty() || viewOf(valueIn<Panel>(panelNames, view).value()));
      const std::vector<DiagnosticCode> problems = problemsOf(shownBy(lesson, link).analysis);
      if (promised.contains(link)) {
        EXPECT_THAT(problems, testing::Contains(promised.at(link)));
      } else {
        EXPECT_THAT(problems, testing::IsEmpty());
      }
    }
  }
}

}  // namespace
}  // namespace bankscope
