#include "figure/export/content.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include "edit/settings.h"
#include "explore/fix/fix.h"
#include "explore/fix/summary.h"
#include "figure/export/plot_panels.h"

namespace bankscope {
namespace {

tl::expected<FigureSide, std::string> sideOf(const FigureSource& source, const FigureSubject& subject,
                                             std::optional<RequestId> request, const std::stop_token& stop) {
  const Analysis& analysis = *source.analysis;
  const std::string& text = analysis.trace.files.front().text;
  const Edits settings = adoptOptions(text, analysis.outline, source.options);
  FigureSide side{.script = applyEdits(text, settings)};
  if (request) {
    side.scene = sceneOf(analysis, *request);
    if (const SourceRange range = analysis.trace.siteOf(*request).range; range.file == 0) {
      // Settings that were written in may have moved it down.
      side.line = lineColumnAt(side.script, positionAfter(settings, range.begin)).line;
    }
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
  /// What was done to it, if that is known.
  std::string change;
};

bool mentions(std::string_view text, const std::string& name) {
  return QString::fromUtf8(text).contains(QRegularExpression(QStringLiteral(R"(\b%1\b)").arg(name.c_str())));
}

tl::expected<After, std::string> afterOf(const FigureSource& before, const FigureSubject& subject,
                                         const std::stop_token& stop) {
  ScriptOptions options = before.options;
  std::string change;
  SourceFile script = before.after.value_or(before.analysis->trace.files.front());
  if (subject.fix) {
    const FixSearch search = findFixes(*before.analysis, before.options, stop);
    if (search.fixes.empty()) return tl::unexpected("there is no fix to show: " + search.note);
    if (std::cmp_greater(*subject.fix, search.fixes.size())) {
      return tl::unexpected(fmt::format("there is no fix {}: the last is {}", *subject.fix, search.fixes.size()));
    }
    script.text = search.fixes[*subject.fix - 1].text;
    change = titleOf(search.fixes[*subject.fix - 1]);
  }
  if (subject.change) {
    const auto& [name, value] = *subject.change;
    const auto hasName = [&](const SourceFile& file) { return mentions(file.text, subject.change->name); };
    if (!hasName(script) && std::ranges::none_of(before.analysis->trace.files, hasName)) {
      return tl::unexpected(fmt::format("the script has no '{}' to change", name));
    }
    options = withVariable(std::move(options), before.analysis->outline, {name, value});
    change = fmt::format("{} = {}", name, value);
  }
  const auto after = std::make_shared<const Analysis>(analyze(std::move(script), options, stop));
  if (after->outcome() == Outcome::Done) {
    return After{{.analysis = after, .options = options, .measurements = before.measurements}, change};
  }
  // A script with a bug may be the "before", but would make a misleading "after".
  const auto error = std::ranges::find(after->report.diagnostics, Severity::Error, &Diagnostic::severity);
  if (error == after->report.diagnostics.end())
    return tl::unexpected<std::string>("the script after did not run to its end");
  const std::string place = error->inText ? fmt::format(" on {}", lineNameOf(after->trace, error->range)) : "";
  return tl::unexpected(fmt::format("the script after has an error{}: {}", place, error->message));
}

/// The same request after an edit, as far as the edit left it in place.
tl::expected<RequestId, std::string> counterpartOf(const Analysis& before, RequestId request, const Analysis& after) {
  if (after.trace.sites.size() == before.trace.sites.size()) {
    const RequestChoice same = choiceOf(before.trace, request);
    if (const auto found = costliestRequest(after, same)) return found;
    if (const auto found = costliestRequest(after, {.site = same.site})) return found;
  }
  return costliestRequest(after).map_error([](const std::string& why) { return "in the script after, " + why; });
}

tl::expected<FigureSide, std::string> afterSideOf(const After& after, const Analysis& before,
                                                  const FigureSubject& subject, std::optional<RequestId> request,
                                                  const std::stop_token& stop) {
  if (request) {
    const auto counterpart = counterpartOf(before, *request, *after.source.analysis);
    if (!counterpart) return tl::unexpected(counterpart.error());
    request = *counterpart;
  }
  auto side = sideOf(after.source, subject, request, stop);
  if (side) side->change = after.change;
  return side;
}

/// The subject with its request singled out, so that another release draws the same one.
FigureSubject subjectToCarry(FigureSubject subject, const Trace& trace, std::optional<RequestId> request) {
  // A site would narrow a sweep of the whole block.
  const bool ofWholeBlock = shows(subject.panels, Panel::Sweep) && !subject.request.site && !subject.request.line;
  if (request && !ofWholeBlock) subject.request = choiceOf(trace, *request);
  return subject;
}

}  // namespace

bool FigureContent::showsMeasurements() const {
  return std::ranges::any_of(sides, [](const FigureSide& side) {
    return std::ranges::any_of(side.plots, [](const auto& plot) { return plot.second.measured; });
  });
}

tl::expected<FigureContent, std::string> gatherFigure(const FigureSource& source, const FigureSubject& subject,
                                                      const std::stop_token& stop) {
  const Analysis& analysis = *source.analysis;
  const bool anyRequest = subject.request == RequestChoice{};
  std::optional<RequestId> request;
  if (const auto chosen = costliestRequest(analysis, subject.request)) {
    request = *chosen;
  } else if (!anyRequest || subject.panels != Panels{Panel::Sweep}) {
    // Only a sweep does without: it supplies a constant that the script may lack.
    return tl::unexpected(chosen.error());
  }

  std::optional<FigureSide> afterSide;
  if (source.after || subject.fix || subject.change) {
    const auto after = afterOf(source, subject, stop);
    if (!after) return tl::unexpected(after.error());
    const Analysis& changed = *after->source.analysis;
    if (subject.fix && request && anyRequest && changed.trace.requests.size() == analysis.trace.requests.size()) {
      request = requestHelpedBy(analysis, changed, request);
    }
    auto side = afterSideOf(*after, analysis, subject, request, stop);
    if (!side) return tl::unexpected(side.error());
    afterSide = std::move(*side);
  }

  return sideOf(source, subject, request, stop).map([&](const FigureSide& before) {
    FigureContent content{subject.panels, {before}, {before.script, subjectToCarry(subject, analysis.trace, request)}};
    if (afterSide) content.sides.push_back(*afterSide);
    return content;
  });
}

}  // namespace bankscope
