#include "io/figure_call.h"

#include <fmt/format.h>

#include "gpu/saved_measurements.h"
#include "io/files.h"

namespace bankscope::io {
namespace {

class Arguments {
 public:
  void addIf(bool wanted, const char* flag) {
    if (wanted) words.emplace_back(flag);
  }
  template <class Value>
  void addIf(bool wanted, const char* flag, const Value& value) {
    if (wanted) words.insert(words.end(), {flag, fmt::format("{}", value)});
  }
  template <class Value>
  void add(const char* flag, const std::optional<Value>& value) {
    if (value) addIf(true, flag, *value);
  }

  std::vector<std::string> words;
};

}  // namespace

tl::expected<FigureContent, std::string> gatherFor(const FigureCall& call, FigureSource source,
                                                   const std::stop_token& stop) {
  const auto unreadable = [](const std::string& path, const std::string& why) {
    return tl::unexpected(fmt::format("{}: {}", path, why));
  };
  // The text takes the main script's name, so that it finds the same includes.
  if (call.afterText) source.after = SourceFile{source.analysis->script.name, *call.afterText};
  if (call.after) {
    const auto after = readScript(*call.after);
    if (!after) return unreadable(*call.after, after.error().message);
    source.after = after->script;
  }
  if (call.measured) {
    const auto file = readText(*call.measured);
    if (!file) return unreadable(*call.measured, file.error().message);
    auto measurements = savedMeasurementsIn(file->text);
    if (!measurements) return unreadable(*call.measured, measurements.error());
    source.measurements = std::move(*measurements);
  }
  auto content = gatherFigure(source, call.subject, stop);
  if (content && call.measured && !content->showsMeasurements()) {
    return tl::unexpected(
        fmt::format("'{}' holds no measurement of the requests that this figure plots", *call.measured));
  }
  return content;
}

std::vector<std::string> argumentsOf(const FigureCall& call) {
  const FigureSubject& subject = call.subject;
  const FigureStyle& style = call.style;
  const FigurePage& page = call.page;

  Arguments arguments;
  arguments.add("-o", call.output);
  arguments.add("--frames", call.frames);
  arguments.addIf(formatOfPath(call.output.value_or(".png")) != page.format, "--format",
                  nameIn(formatNames, page.format));
  arguments.addIf(subject.panels != FigureSubject{}.panels, "--view", spelling(subject.panels));
  arguments.add("--line", subject.request.line);
  arguments.add("--site", subject.request.site);
  arguments.add("--warp", subject.request.warp);
  arguments.add("--step", subject.request.step);
  arguments.add("--fix", subject.fix);
  if (subject.change) arguments.addIf(true, "--change", spelling(*subject.change));
  arguments.add("--after", call.after);
  if (subject.variation) arguments.addIf(true, "--vary", spelling(*subject.variation));
  const bool onlySweepIsCompiled = subject.request.reading == ReadingKind::Written && showsOneRequest(subject.panels);
  arguments.addIf(subject.compiledSweep || subject.request.reading == ReadingKind::Compiled,
                  onlySweepIsCompiled ? "--compiled-sweep" : "--compiled");
  arguments.add("--measured", call.measured);
  arguments.addIf(page.width.has_value(), "--width", page.width.value_or(Length{}).text());
  arguments.addIf(page.scale != 1, "--scale", page.scale);
  arguments.add("--frame-time", page.frameSeconds);
  arguments.addIf(style.theme != ThemeKind::Light, "--theme", nameIn(themeNames, style.theme));
  arguments.addIf(page.transparent, "--transparent");
  arguments.addIf(style.title && !style.title->empty(), "--title", style.title.value_or(""));
  arguments.addIf(style.title && style.title->empty(), "--no-title");
  arguments.addIf(!style.explanation, "--no-explanation");
  arguments.addIf(style.script == ScriptShown::Listing, "--listing");
  arguments.addIf(style.script == ScriptShown::None, "--no-script");
  arguments.addIf(!style.links, "--no-links");
  arguments.addIf(!style.legend, "--no-legend");
  arguments.addIf(style.answerMode == AnswerMode::Worksheet, "--worksheet");
  arguments.addIf(style.answerMode == AnswerMode::AnswerKey, "--key");
  arguments.addIf(style.arrangement != Arrangement::Automatic, "--arrange",
                  nameIn(arrangementNames, style.arrangement));
  // This goes last, since a whole script would push the other flags out of sight.
  arguments.add("--after-text", call.afterText);
  return arguments.words;
}

}  // namespace bankscope::io
