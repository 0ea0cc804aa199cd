#include "figure/export/content.h"

#include <fmt/format.h>

#include "edit/settings.h"
#include "explore/fix/fix.h"
#include "explore/fix/summary.h"
#include "figure/export/plot_panels.h"

namespace bankscope {
namespace {

using Side = tl::expected<FigureSide, std::string>;

/// The text that means by itself what was analysed.
std::string selfContained(const Analysis& analysis, const ScriptOptions& options) {
  const std::string& text = analysis.trace.files.front().text;
  return applyEdits(text, adoptOptions(text, analysis.outline, options));
}

Side sideOf(const FigureSource& source, const FigureSubject& subject, std::optional<RequestId> request,
            const std::stop_token& stop) {
  const Analysis& analysis = *source.analysis;
  FigureSide side{.script = selfContained(analysis, source.options)};
  if (request) {
    side.scene = sceneOf(analysis, *request);
    const std::string& text = analysis.trace.files.front().text;
    if (const SourceRange range = analysis.trace.siteOf(*request).range; range.file == 0) {
      // Settings that were written in may have moved it down.
      std::uint32_t offset = range.begin;
      for (const TextEdit& edit : adoptOptions(text, analysis.outline, source.options)) {
        if (edit.end <= range.begin) offset += edit.replacement.size() - (edit.end - edit.begin);
      }
      side.line = lineColumnAt(side.script, offset).line;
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

struct After : FigureSource {
  std::string change;
};

tl::expected<After, std::string> afterOf(const FigureSource& before, const FigureSubject& subject,
                                         const std::stop_token& stop) {
  After after{{.options = before.options, .measurements = before.measurements}};
  SourceFile script = before.after.value_or(before.analysis->trace.files.front());
  if (subject.fix) {
    const FixSearch search = findFixes(*before.analysis, before.options, stop);
    if (search.fixes.empty()) return tl::unexpected("there is no fix to show: " + search.note);
    if (std::cmp_greater(*subject.fix, search.fixes.size())) {
      return tl::unexpected(fmt::format("there is no fix {}: the last is {}", *subject.fix, search.fixes.size()));
    }
    script.text = search.fixes[*subject.fix - 1].text;
    after.change = titleOf(search.fixes[*subject.fix - 1]);
  }
  if (subject.change) {
    const auto change = parseChange(*subject.change);
    if (!change) return tl::unexpected("a changed constant is written " + change.error());
    std::erase_if(after.options.definitions, [&](const Definition& each) { return each.name == change->name; });
    after.options.definitions.push_back(*change);
    after.change = change->name + " = " + change->value;
    if (script.text.find(change->name) == std::string::npos && before.analysis->trace.files.size() == 1) {
      return tl::unexpected(fmt::format("the script has no '{}' to change", change->name));
    }
  }
  after.analysis = std::make_shared<Analysis>(analyze(std::move(script), after.options, stop));
  if (after.analysis->outcome() == Outcome::Done) return after;
  // A script with a bug may be the "before", but would make a misleading "after".
  const Diagnostic& error =
      *std::ranges::find(after.analysis->report.diagnostics, Severity::Error, &Diagnostic::severity);
  return tl::unexpected(fmt::format("the script after has an error on line {}: {}",
                                    after.analysis->trace.startOf(error.range).line, error.message));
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

}  // namespace

bool FigureContent::showsMeasurements() const {
  return std::ranges::any_of(sides, [](const FigureSide& side) {
    return std::ranges::any_of(side.plots, [](const auto& plot) { return plot.second.measured; });
  });
}

tl::expected<FigureContent, std::string> gatherFigure(const FigureSource& source, const FigureSubject& subject,
                                                      const std::stop_token& stop) {
  const auto chosen = costliestRequest(*source.analysis, subject.request);
  // A sweep supplies a constant that the script may lack, and without which it has no request.
  const bool onlySweep = subject.panels == std::vector{Panel::Sweep};
  if (!chosen && !(onlySweep && subject.request == RequestChoice{})) return tl::unexpected(chosen.error());
  const std::optional<RequestId> request = chosen ? std::optional(*chosen) : std::nullopt;

  Side before = sideOf(source, subject, request, stop);
  if (!before) return tl::unexpected(before.error());
  FigureContent content{.panels = subject.panels,
                        .sides = {*before},
                        .carried = {.script = before->script,
                                    .view = viewOf(subject.panels.front()).value_or(ViewKind::Wavefronts),
                                    .request = request ? choiceOf(source.analysis->trace, *request) : RequestChoice{}}};
  if (!source.after && !subject.fix && !subject.change) return content;

  const auto after = afterOf(source, subject, stop);
  if (!after) return tl::unexpected(after.error());
  const auto counterpart =
      request ? counterpartOf(*source.analysis, *request, *after->analysis) : costliestRequest(*after->analysis);
  const Side side = counterpart.and_then([&](RequestId id) { return sideOf(*after, subject, id, stop); });
  if (!side) return tl::unexpected(side.error());
  content.sides.push_back(*side);
  content.sides.back().change = after->change;
  return content;
}

}  // namespace bankscope
