#include "window/problem_text.h"

#include <QFileInfo>
#include <algorithm>
#include <tuple>

#include "window/chrome/plain_text.h"

namespace bankscope {

QString withPlace(const Trace& trace, const Location& location, const QString& text) {
  if (!location.file) return text;
  const QString rest = QString::number(location.line) + ": " + text;
  if (trace.sources.isScript(location.file)) return "Line " + rest;
  return QFileInfo(qtText(trace.sources.fileNameOf(location))).fileName() + ", line " + rest;
}

QString problemText(const Trace& trace, const Diagnostic& diagnostic) {
  return withPlace(trace, diagnostic.location, qtText(diagnostic.message));
}

const Diagnostic* firstProblem(const Reading& reading, std::optional<SiteId> site) {
  const Location around = site ? reading.trace.sites[*site].location : Location{};
  const auto weight = [&](const Diagnostic& each) {
    const Location& at = each.location;
    const bool within = at.file == around.file && at.bytes && around.bytes && at.bytes->begin >= around.bytes->begin &&
                        at.bytes->begin < around.bytes->end;
    return std::tuple(outcomeOf(each) == Outcome::Broken, within, each.severity);
  };
  const auto first = std::ranges::max_element(reading.report.diagnostics, {}, weight);
  return first == reading.report.diagnostics.end() ? nullptr : &*first;
}

}  // namespace bankscope
