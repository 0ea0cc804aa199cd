#include "figure/export/content.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include "edit/settings.h"
#include "explore/fix/fix.h"
#include "explore/fix/summary.h"
#include "figure/export/plot_panels.h"
#include "figure/export/steps.h"
#include "figure/timeline/timeline_view.h"

namespace bankscope {
namespace {

tl::expected<FigureSide, std::string> sideOf(const FigureSource& source, const FigureSubject& subject,
                                             std::optional<RequestId> request, const std::stop_token& stop) {
  const Analysis& analysis = *source.analysis;
  const std::string& text = analysis.script.text;
  const Edits settings = adoptOptions(text, analysis.outline, source.analyzer.options);
  FigureSide side{.script = applyEdits(text, settings), .settings = settings};
  if (request) {
    const Reading& reading = analysis.reading(subject.request.reading);
    side.scene = sceneOf(analysis, subject.request.reading, *request);
    side.request = *request;
    if (shows(subject.panels, Panel::Timeline)) side.timeline = timelineOf(source.analysis, subject.request.reading);
    side.line = side.lineOfRequestIn(reading.trace);
  }
  for (const Panel panel : subject.panels) {
    if (viewOf(panel)) continue;
    auto plot = plotPanelOf(panel, source, subject, request, stop);
    if (!plot) return tl::unexpected(plot.error());
    side.plots[panel] = std::move(*plot);
  }
  return side;
}

struct After {
  FigureSource source;
  /// How the script was changed, if that is known.
  std::string change;
};

bool mentions(std::string_view text, const std::string& name) {
  return QString::fromUtf8(text).contains(QRegularExpression(QStringLiteral(R"(\b%1\b)").arg(name.c_str())));
}

tl::expected<After, std::string> afterOf(const FigureSource& before, const FigureSubject& subject,
                                         const std::stop_token& stop) {
  Analyzer analyzer = before.analyzer;
  std::string change;
  SourceFile script = before.after.value_or(before.analysis->script);
  if (subject.fix) {
    if (before.isMachineCodeFile)
      return tl::unexpected<std::string>("there is no fix to show: a fix edits source code");
    const std::optional<Analyzer>& quick = before.sourceAnalyzer;
    const FixSearch search = quick ? findFixes((*quick)(before.analysis->script, stop), *quick, stop)
                                   : findFixes(*before.analysis, analyzer, stop);
    if (search.fixes.empty()) return tl::unexpected("there is no fix to show: " + search.note);
    if (std::cmp_greater(*subject.fix, search.fixes.size())) {
      return tl::unexpected(fmt::format("there is no fix {}: the last is {}", *subject.fix, search.fixes.size()));
    }
    script.text = search.fixes[*subject.fix - 1].text;
    analyzer = analyzer.withBlockOf(*before.analysis);
    change = titleOf(search.fixes[*subject.fix - 1]);
  }
  if (subject.change) {
    const auto& [name, value] = *subject.change;
    if (!canChange(*before.analysis, name) && !mentions(script.text, name)) {
      return tl::unexpected(fmt::format("the script has no '{}' to change", name));
    }
    analyzer.options = withParameter(std::move(analyzer.options), before.analysis->outline, {name, value});
    change = fmt::format("{} = {}", name, value);
  }
  const auto after = std::make_shared<const Analysis>(analyzer(std::move(script), stop));
  if (after->outcome() == Outcome::Done) {
    return After{{.analysis = after, .analyzer = analyzer, .measurements = before.measurements}, change};
  }
  // A script with a bug may be the "before", but would make a misleading "after".
  const std::optional<std::string> error = firstErrorOf(*after);
  return tl::unexpected(error ? "the script after has an error" + *error : "the script after did not run to its end");
}

tl::expected<FigureSide, std::string> afterSideOf(const After& after, const Analysis& before,
                                                  const FigureSubject& subject, std::optional<RequestId> request,
                                                  const std::stop_token& stop) {
  if (request) {
    const auto counterpart =
        counterpartOf(*after.source.analysis, before, choiceOf(before, subject.request.reading, *request));
    if (!counterpart) return tl::unexpected("in the script after, " + counterpart.error());
    request = *counterpart;
  }
  auto side = sideOf(after.source, subject, request, stop);
  if (side) side->change = after.change;
  return side;
}

/// If the request is drawn as compiled, so is a sweep beside it. A figure that shows no single request resets the
/// request's reading to its default.
FigureSubject withReadingSettled(FigureSubject subject, const Analysis& analysis) {
  if (!analysis.hasWritten()) subject.request.reading = ReadingKind::Compiled;
  const bool compiled = subject.compiledSweep || subject.request.reading == ReadingKind::Compiled;
  subject.compiledSweep = compiled && shows(subject.panels, Panel::Sweep);
  if (!showsOneRequest(subject.panels) && analysis.hasWritten()) subject.request.reading = ReadingKind::Written;
  return subject;
}

/// Pins down the request by site, warp and step, so that another release of Bankscope draws the same one.
FigureSubject subjectToEmbed(FigureSubject subject, const Analysis& analysis, std::optional<RequestId> request) {
  // Naming a site would turn a sweep of the whole block into a sweep of that site.
  const bool ofWholeBlock = shows(subject.panels, Panel::Sweep) && !subject.request.site && !subject.request.line;
  if (request && !ofWholeBlock) subject.request = choiceOf(analysis, subject.request.reading, *request);
  return subject;
}

}  // namespace

int FigureSide::lineOfRequestIn(const Trace& trace) const {
  const std::optional<Location> at = trace.sources.inScript(trace.siteOf(request).location);
  if (!at) return 0;
  return at->bytes ? lineColumnAt(script, positionAfter(settings, at->bytes->begin)).line : at->line;
}

bool FigureContent::showsMeasurements() const {
  return std::ranges::any_of(sides, [](const FigureSide& side) {
    return std::ranges::any_of(side.plots, [](const auto& plot) { return plot.second.measured; });
  });
}

bool canChange(const Analysis& analysis, const std::string& name) {
  const auto hasName = [&](const SourceFile& file) { return mentions(file.text, name); };
  return std::ranges::count(analysis.outline.arguments, name, &ArgumentOutline::name) > 0 || hasName(analysis.script) ||
         std::ranges::any_of(analysis.leading().trace.sources.files, hasName);
}

std::optional<std::string> firstErrorOf(const Analysis& analysis) {
  const auto& [trace, report] = analysis.leading();
  const auto error = std::ranges::find(report.diagnostics, Severity::Error, &Diagnostic::severity);
  if (error == report.diagnostics.end()) return std::nullopt;
  return (error->location.file ? " on " + lineNameOf(trace.sources, error->location) : "") + ": " + error->message;
}

tl::expected<RequestId, std::string> counterpartOf(const Analysis& after, const Analysis& before,
                                                   const RequestChoice& choice) {
  const RequestChoice same = choiceAfterEdit(after, before, choice);
  if (const auto found = costliestRequest(after, same)) return found;
  if (const auto found = costliestRequest(after, {.reading = same.reading, .site = same.site})) return found;
  return costliestRequest(after, {.reading = same.reading});
}

tl::expected<FigureContent, std::string> gatherFigure(const FigureSource& source, const FigureSubject& wanted,
                                                      const std::stop_token& stop) {
  if (wanted.animated) return gatherAnimation(source, wanted, stop);
  const Analysis& analysis = *source.analysis;
  const FigureSubject subject = withReadingSettled(wanted, analysis);
  const bool anyRequest = subject.request.isOpen();
  std::optional<RequestId> request;
  if (const auto chosen = costliestRequest(analysis, subject.request)) {
    request = *chosen;
  } else if (!anyRequest || subject.panels != Panels{Panel::Sweep}) {
    // Only a sweep can be drawn without a request, because it supplies a constant that the script may lack.
    return tl::unexpected(chosen.error());
  }

  std::optional<FigureSide> afterSide;
  if (source.after || subject.fix || subject.change) {
    const auto after = afterOf(source, subject, stop);
    if (!after) return tl::unexpected(after.error());
    // Look for the request that the fix helps only as written. As compiled, a fix may merge and split requests, so they
    // cannot be paired.
    const Reading& changed = after->source.analysis->written;
    if (subject.fix && request && anyRequest && subject.request.reading == ReadingKind::Written &&
        changed.trace.requests.size() == analysis.written.trace.requests.size()) {
      request = requestHelpedBy(analysis.written, changed, request);
    }
    auto side = afterSideOf(*after, analysis, subject, request, stop);
    if (!side) return tl::unexpected(side.error());
    afterSide = std::move(*side);
  }

  return sideOf(source, subject, request, stop).map([&](const FigureSide& before) {
    FigureContent content{subject.panels, {before}};
    if (!source.isMachineCodeFile) content.embedded = {before.script, subjectToEmbed(subject, analysis, request)};
    if (afterSide) content.sides.push_back(*afterSide);
    return content;
  });
}

}  // namespace bankscope
