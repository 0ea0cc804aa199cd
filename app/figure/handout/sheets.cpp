#include "figure/handout/sheets.h"

#include <QRegularExpression>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "edit/constants.h"
#include "figure/choice.h"
#include "figure/export/content.h"
#include "figure/handout/standard_questions.h"
#include "model/pausing.h"

namespace bankscope {
namespace {

constexpr int mostDraws = 64;

using Values = std::vector<std::int64_t>;
using Drawn = tl::expected<std::shared_ptr<const Question>, std::string>;

/// The standard fixes every number that this engine gives, but not those of its distributions.
std::int64_t drawFrom(SliderRange range, std::mt19937_64& engine) {
  const std::uint64_t count = static_cast<std::uint64_t>(range.to) - range.from + 1;
  return static_cast<std::int64_t>(range.from + (count == 0 ? engine() : engine() % count));
}

/// Returns the constants with a `slider` setting or, if there is none, all those that are plain numbers. One that the
/// command line defines is left alone.
std::vector<ConstantOutline> drawnConstantsOf(const Outline& outline, const ScriptOptions& options) {
  const bool any = std::ranges::any_of(outline.constants, [](const auto& each) { return each.slider.has_value(); });
  std::vector<ConstantOutline> constants;
  for (ConstantOutline constant : outline.constants) {
    const bool fixed = std::ranges::count(options.definitions, constant.name, &Definition::name) > 0;
    if (fixed || (any ? !constant.slider : !constant.literal)) continue;
    if (!constant.slider) constant.slider = sliderRangeOf(constant);
    constants.push_back(std::move(constant));
  }
  return constants;
}

QRegularExpression wholeName(const std::string& name) {
  return QRegularExpression("\\b" + QRegularExpression::escape(QString::fromStdString(name)) + "\\b");
}

/// A bare index means nothing on paper, so it is put into its array.
QString accessOf(const Scene& scene) {
  const SharedArray* array = scene.array ? &scene.arrays[*scene.array].declared : nullptr;
  const bool bare = array != nullptr && array->implicit && !scene.code.starts_with(array->name + '[');
  return QString::fromStdString(bare ? fmt::format("{}[{}]", array->name, scene.code) : scene.code).simplified();
}

/// Leaves out the comments, which may well give the answer away. An access that spans several lines, or is in a header,
/// stands alone.
QString lineWithAccess(std::string_view line, const Scene& scene) {
  static const QRegularExpression comment(QStringLiteral(R"(//.*|/\*.*?(\*/|$))"));
  QString code = QString::fromUtf8(line).remove(comment).simplified();
  const QString written = QString::fromStdString(scene.code).simplified();
  const qsizetype at = code.lastIndexOf(written);
  return at < 0 ? accessOf(scene) : code.replace(at, written.size(), accessOf(scene));
}

bool holdsRequest(const Sheet& sheet, const Request& request) {
  return std::ranges::any_of(sheet.questions, [&](const auto& each) { return each->scene.request == request; });
}

/// Makes questions of one script. It runs the script once for each set of values, however many students draw that set.
class QuestionMaker {
 public:
  QuestionMaker(const Analysis& given, const Analyzer& analyzer, const HandoutOptions& options, bool isStandard)
      : script_(given.script),
        constants_(drawnConstantsOf(given.outline, analyzer.options)),
        analyzer_(analyzer),
        options_(options),
        isStandard_(isStandard) {}

  /// Draws until the values give a question that suits the sheet, and otherwise settles for any question.
  Drawn nextFor(const Sheet& sheet, const std::stop_token& stop) {
    std::seed_seq seeds{sheet.seed, static_cast<int>(sheet.questions.size())};
    std::mt19937_64 engine(seeds);
    Drawn best = tl::unexpected<std::string>("stopped");
    for (int draw = 0; draw < mostDraws && !shouldStop(stop); ++draw) {
      Values values;
      for (const ConstantOutline& constant : constants_) values.push_back(drawFrom(*constant.slider, engine));
      if (!made_.contains(values)) made_.emplace(values, questionAt(values, stop));
      const Drawn& drawn = made_.at(values);
      if (reachedLimit_) return drawn;
      if (drawn && suits(sheet, (*drawn)->scene)) return drawn;
      if (drawn || !best) best = drawn;
    }
    return best;
  }

 private:
  bool suits(const Sheet& sheet, const Scene& scene) const {
    if (holdsRequest(sheet, scene.request)) return false;
    if (!isStandard_) return true;
    // Most numbers give no conflict, so some students would otherwise get a page without any.
    const bool followsFree = !sheet.questions.empty() && sheet.questions.back()->scene.cost.conflicts == 0;
    return scene.cost.wavefronts <= standardRows && (!followsFree || scene.cost.conflicts > 0);
  }

  Drawn questionAt(const Values& values, const std::stop_token& stop) {
    Edits edits;
    std::vector<std::string> settings;
    for (std::size_t i = 0; i < values.size(); ++i) {
      append(edits, setConstant(script_.text, constants_[i], values[i]));
      settings.push_back(fmt::format("{} = {}", constants_[i].name, values[i]));
    }
    const Analysis analysis = analyzer_({script_.name, applyEdits(script_.text, tidied(script_.text, edits))}, stop);
    // Reaching a limit takes seconds, so no more values are tried after one.
    reachedLimit_ =
        std::ranges::count(analysis.written.report.diagnostics, DiagnosticCode::Limit, &Diagnostic::code) > 0 &&
        analysis.outcome() == Outcome::Broken;
    return requestToAsk(analysis)
        .map([&](RequestId request) { return std::make_shared<const Question>(questionOf(analysis, request)); })
        .map_error([&](const std::string& why) {
          return fmt::format("{} gives no question: {}{}", script_.name,
                             settings.empty() ? "" : fmt::format("at {}, ", fmt::join(settings, ", ")), why);
        });
  }

  tl::expected<RequestId, std::string> requestToAsk(const Analysis& analysis) const {
    if (analysis.outcome() != Outcome::Done)
      return tl::unexpected("it has an error" + firstErrorOf(analysis).value_or(""));
    auto request = costliestRequest(analysis, {.line = options_.line});
    if (!request) return request;
    const Trace& trace = analysis.written.trace;
    if (trace.patternOf(*request).source || trace.siteOf(*request).estimate)
      return tl::unexpected<std::string>("banks alone do not give the cost of a 16-byte cp.async");
    return request;
  }

  Question questionOf(const Analysis& analysis, RequestId request) const {
    const Trace& trace = analysis.written.trace;
    const std::string& text = analysis.script.text;
    Question question{.scene = sceneOf(analysis, ReadingKind::Written, request)};
    const Scene& scene = question.scene;
    const std::optional<Location> at = trace.sources.inScript(trace.siteOf(request).location);
    QString code = lineWithAccess(at && at->bytes ? lineAt(text, at->bytes->begin) : "", scene);

    if (!isStandard_) {
      question.givens.push_back(fmt::format("The {} of {}", nameOf(scene.request.op), accessOf(scene).toStdString()));
      if (!scene.place.empty()) question.givens.push_back(scene.place);
    }
    if (const Dim3 block = trace.launch.block; block.volume() != block.x)
      question.givens.push_back(
          fmt::format("a block of {} × {}{}", block.x, block.y, block.z > 1 ? fmt::format(" × {}", block.z) : ""));
    if (const Address base = scene.array ? scene.arrays[*scene.array].declared.base : 0; base != 0)
      question.givens.push_back(fmt::format("the array starts at byte {}", base));
    for (const ConstantOutline& constant : analysis.outline.constants) {
      const QRegularExpression name = wholeName(constant.name);
      if (isStandard_) {
        code.replace(name, QString::number(constant.value));
      } else if (code.contains(name) || std::ranges::count(constants_, constant.name, &ConstantOutline::name) > 0) {
        question.givens.push_back(fmt::format("{} = {}", constant.name, constant.value));
      }
    }
    question.code = code.toStdString();
    if (options_.listing && !isStandard_) question.listing = text;
    question.line = at ? at->line : 0;
    return question;
  }

  SourceFile script_;
  std::vector<ConstantOutline> constants_;
  const Analyzer& analyzer_;
  const HandoutOptions& options_;
  bool isStandard_;
  bool reachedLimit_ = false;
  std::map<Values, Drawn> made_;
};

}  // namespace

bool Sheet::repeats() const {
  Sheet earlier;
  for (const auto& question : questions) {
    if (holdsRequest(earlier, question->scene.request)) return true;
    earlier.questions.push_back(question);
  }
  return false;
}

tl::expected<std::vector<Sheet>, std::string> sheetsOf(const std::vector<SourceFile>& scripts, const Analyzer& analyzer,
                                                       const HandoutOptions& options, const std::stop_token& stop) {
  if (options.seed > largestSeed - options.students + 1)
    return tl::unexpected(fmt::format("the last student's seed would be more than {}", largestSeed));
  std::vector<QuestionMaker> makers;
  for (const SourceFile& script : scripts.empty() ? standardQuestions() : scripts) {
    const Analysis given = analyzer(script, stop);
    if (given.outcome() == Outcome::Broken)
      return tl::unexpected(fmt::format("{} did not run to its end{}", script.name, firstErrorOf(given).value_or("")));
    makers.emplace_back(given, analyzer, options, scripts.empty());
  }
  std::vector<Sheet> sheets;
  for (int student = 0; student < options.students; ++student) {
    Sheet& sheet = sheets.emplace_back(Sheet{options.seed + student});
    for (int number = 0; number < options.questions; ++number) {
      const Drawn question = makers[number % makers.size()].nextFor(sheet, stop);
      if (!question) return tl::unexpected(question.error());
      sheet.questions.push_back(*question);
    }
  }
  return sheets;
}

}  // namespace bankscope
