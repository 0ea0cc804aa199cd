#include "window/problem_text.h"

#include <QFileInfo>
#include <algorithm>
#include <tuple>

#include "window/chrome/plain_text.h"

namespace bankscope {

QString placeOf(const Trace& trace, SourceRange range) {
  const QString line = QString::number(trace.startOf(range).line);
  if (range.file == 0) return "Line " + line;
  return QFileInfo(qtText(trace.files[range.file].name)).fileName() + ", line " + line;
}

QString problemText(const Trace& trace, const Diagnostic& diagnostic) {
  return placeOf(trace, diagnostic.range) + ": " + qtText(diagnostic.message);
}

const Diagnostic* firstProblem(const Analysis& analysis, std::optional<SiteId> site) {
  const SourceRange around = site ? analysis.trace.sites[*site].range : SourceRange{};
  const auto weight = [&](const Diagnostic& each) {
    const bool within =
        each.range.file == around.file && each.range.begin >= around.begin && each.range.begin < around.end;
    return std::tuple(outcomeOf(each) == Outcome::Broken, within, each.severity);
  };
  const auto first = std::ranges::max_element(analysis.report.diagnostics, {}, weight);
  return first == analysis.report.diagnostics.end() ? nullptr : &*first;
}

}  // namespace bankscope
