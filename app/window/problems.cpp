#include "window/problems.h"

#include <QFileInfo>
#include <algorithm>
#include <tuple>

#include "window/chrome/plain_text.h"

namespace bankscope {
namespace {

/// After a missing header or brace, the rest of nvcc's errors mostly follow from the first.
constexpr std::size_t mostCompilerErrors = 10;

Problem problemOf(const Analysis& analysis, const Diagnostic& diagnostic) {
  const Trace& trace = analysis.leading().trace;
  QString message = qtText(diagnostic.message);
  if (diagnostic.code == DiagnosticCode::Compile) {
    if (message.endsWith("No such file or directory"))
      message += "; give its folder with -I in Edit ▸ Compiler Preferences";
    message.prepend("nvcc: ");
  }
  Problem problem{diagnostic.severity, diagnostic.code, message, withPlace(trace, diagnostic.location, message)};
  if (const std::optional<Location> at = trace.sources.inScript(diagnostic.location)) {
    problem.bytes = at->bytes ? at->bytes : bytesOfLine(analysis.script.text, at->line);
  }
  const Location own = ownPlaceOf(trace.sources, diagnostic.location);
  if (own.file && own.line > 0 && !trace.sources.isScript(own.file)) {
    problem.header = trace.sources.fileNameOf(own);
    problem.inHeader = own;
  }
  problem.repair = diagnostic.repair;
  return problem;
}

std::vector<Problem> compilerProblemsOf(const Session& session) {
  std::vector<Problem> problems;
  const Analysis* failure = session.failure();
  if (failure == nullptr) return problems;
  const bool hasCounts = !session.isOutdated() && !session.latest()->written.trace.requests.empty();
  for (const Diagnostic& diagnostic : failure->leading().report.diagnostics) {
    if (outcomeOf(diagnostic) != Outcome::Broken || problems.size() == mostCompilerErrors) continue;
    Problem& problem = problems.emplace_back(problemOf(*failure, diagnostic));
    if (hasCounts) problem.severity = diagnostic.code == DiagnosticCode::Compile ? Severity::Warning : Severity::Note;
  }
  return problems;
}

}  // namespace

Location ownPlaceOf(const Sources& sources, Location location) {
  while (location.caller && (!location.file || sources.files[*location.file].text.empty()))
    location = sources.calls[*location.caller];
  return location;
}

std::vector<Problem> problemsOf(const Session& session) {
  std::vector<Problem> problems;
  if (!session.latest() || lacksKernel(session)) return problems;
  const Analysis& analysis = *session.latest();
  if (!session.awaitsCompiler()) {
    for (const Diagnostic& each : analysis.leading().report.diagnostics) problems.push_back(problemOf(analysis, each));
  }
  for (Problem& problem : compilerProblemsOf(session)) {
    // Both readers reject a bad setting, in the same words.
    if (std::ranges::count(problems, problem.text, &Problem::text) == 0) problems.push_back(std::move(problem));
  }
  std::ranges::stable_sort(problems, std::greater(), &Problem::severity);
  return problems;
}

std::optional<Problem> firstErrorOf(const Session& session) {
  if (lacksKernel(session)) return std::nullopt;
  const Diagnostic* own = session.awaitsCompiler() ? nullptr : firstProblem(session.latest()->leading());
  std::optional<Problem> failure = compileFailureOf(session);
  if (failure && failure->severity != Severity::Error) failure.reset();
  if (own == nullptr || own->severity != Severity::Error) return failure;
  // The source reader's message names a cure. But if nvcc stops on an earlier line, as at a missing header, the cause
  // is there.
  Problem error = problemOf(*session.latest(), *own);
  const auto lineOf = [&](const Problem& it) { return lineStartAt(session.latest()->script.text, it.bytes->begin); };
  const bool isEarlier = failure && failure->code == DiagnosticCode::Compile && failure->bytes && error.bytes &&
                         lineOf(*failure) < lineOf(error);
  return isEarlier ? failure : std::optional(std::move(error));
}

bool lacksKernel(const Session& session) {
  const Analysis& analysis = *session.latest();
  const Outline& outline = analysis.outline;
  return session.isMachineCodeFile() && outline.kernels.size() > 1 && analysis.launch().kernel.empty() &&
         std::ranges::count(outline.settings, "kernel", &SettingOutline::name) == 0;
}

std::optional<Problem> compileFailureOf(const Session& session) {
  const std::vector<Problem> problems = compilerProblemsOf(session);
  return problems.empty() ? std::nullopt : std::optional(problems.front());
}

QString placeName(const Trace& trace, const Location& location) {
  QString line = "line " + QString::number(location.line);
  if (trace.sources.isScript(location.file)) return line;
  return QFileInfo(qtText(trace.sources.fileNameOf(location))).fileName() + ", " + line;
}

QString withPlace(const Trace& trace, const Location& location, const QString& text) {
  if (!location.file || location.line == 0) return text;
  if (trace.sources.isScript(location.file)) return QString("Line %1: ").arg(location.line) + text;
  return placeName(trace, location) + ": " + text;
}

QString shortened(const QString& text) {
  constexpr int mostCharacters = 260;
  return text.size() > mostCharacters ? text.left(mostCharacters) + "…" : text;
}

QString problemText(const Trace& trace, const Diagnostic& diagnostic) {
  return withPlace(trace, diagnostic.location, qtText(diagnostic.message));
}

const Diagnostic* firstProblem(const Reading& reading, std::optional<SiteId> site) {
  const Location around = site ? reading.trace.sites[*site].location : Location{};
  const auto weight = [&](const Diagnostic& each) {
    const Location& at = each.location;
    const bool within =
        at.file && at.file == around.file &&
        (at.bytes && around.bytes ? at.bytes->begin >= around.bytes->begin && at.bytes->begin < around.bytes->end
                                  : at.line == around.line);
    return std::tuple(outcomeOf(each) == Outcome::Broken, within, each.severity);
  };
  const auto first = std::ranges::max_element(reading.report.diagnostics, {}, weight);
  return first == reading.report.diagnostics.end() ? nullptr : &*first;
}

}  // namespace bankscope
