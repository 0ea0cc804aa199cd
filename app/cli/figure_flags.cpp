#include "cli/figure_flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bankscope::cli {
namespace {

template <class Enum, std::size_t Count>
Setter enumInto(Enum& target, const Names<Count>& names) {
  return [&target, &names](const std::string& text) {
    return indexAmong(text, {names.begin(), names.end()}).map([&](std::size_t index) {
      target = static_cast<Enum>(index);
    });
  };
}

template <class Target, class Value>
Setter sets(Target& target, const Value& value) {
  return [&target, value](const std::string& /*none*/) -> SetResult {
    target = value;
    return {};
  };
}

template <class Target, class Parse>
Setter parsedInto(Target& target, Parse parse) {
  return
      [&target, parse](const std::string& text) { return parse(text).map([&](const auto& value) { target = value; }); };
}

Setter panelsInto(Panels& panels, bool& given) {
  return [&panels, &given](const std::string& text) -> SetResult {
    if (!std::exchange(given, true)) panels.clear();
    return parsePanels(text).map([&](const Panels& more) {
      std::ranges::copy_if(more, std::back_inserter(panels), [&](Panel panel) { return !shows(panels, panel); });
    });
  };
}

Setter variationInto(std::optional<Variation>& variation, std::optional<std::string>& slider) {
  return [&variation, &slider](const std::string& text) {
    slider = text.find('=') == std::string::npos ? std::optional(text) : std::nullopt;
    return parsedInto(variation, parseVariation)(slider ? text + "=0..0" : text);
  };
}

void addGroup(Flags& flags, const char* heading, const Flags& group) {
  for (const Flag& flag : group) flags.emplace_back(flag).group = heading;
}

void declareSubject(Flags& flags, io::FigureCall& call, GivenFlags& given) {
  FigureSubject& subject = call.subject;
  const Flags own{
      {"--view", "V[,V]", fmt::format("{}; two stand together", fmt::join(panelNames, ", ")),
       panelsInto(subject.panels, given.view)},
      {"--line", "N", "Choose among the accesses on this line", integerInto(subject.request.line, 1)},
      {"--site", "N", "Choose this site of the report, from 0", integerInto(subject.request.site)},
      {"--warp", "W", "Choose this warp, from 0", integerInto(subject.request.warp)},
      {"--step", "K", "Choose this one of a site's requests in a warp, from 0", integerInto(subject.request.step)},
      {"--fix", "N", "Before and after this fix; the best is 1", integerInto(subject.fix, 1)},
      {"--change", "NAME=VALUE", "Before and after changing a constant or argument",
       parsedInto(subject.change, parseChange)},
      {"--after", "FILE", "Before and after, with this script as the after", textInto(call.after)},
      {"--after-text", "TEXT", "The same, with the script itself", textInto(call.afterText)},
      {"--vary", "NAME=FROM..TO", "The constant of a sweep or a GIF; NAME alone takes its slider's range",
       variationInto(subject.variation, given.slider)},
      {"--compiled", "", "Draw a request as compiled, and sweep the whole block so",
       sets(subject.request.reading, ReadingKind::Compiled)},
      {"--compiled-sweep", "", "Sweep the whole block as compiled, beside a request as written",
       turnsOn(subject.compiledSweep)},
      {"--measured", "FILE", "Add to plots what measure --json or sweep --measure --json saved",
       textInto(call.measured)}};
  addGroup(flags, "What to draw (by default the costliest request)", own);
}

void declareStyle(Flags& flags, io::FigureCall& call) {
  FigureStyle& style = call.style;
  const Flags own{
      {"--width", "W", "In pixels, or such as 85mm, 3.3in, 240pt", parsedInto(call.page.width, parseWidth)},
      {"--scale", "S", "A PNG's or GIF's dots to a pixel; 1 is 96 DPI",
       numberInto(call.page.scale, smallestScale, largestScale)},
      {"--frame-time", "SECONDS", "How long a GIF shows each frame",
       numberInto(call.page.frameSeconds, shortestFrameSeconds, longestFrameSeconds)},
      {"--theme", "T", "light, dark or print", enumInto(style.theme, themeNames)},
      {"--transparent", "", "No background", turnsOn(call.page.transparent)},
      {"--title", "TEXT", "In place of the verdict", textInto(style.title)},
      {"--no-title", "", "Leave out the verdict", sets(style.title, std::string())},
      {"--no-explanation", "", "Leave out the sentence under it", sets(style.explanation, false)},
      {"--listing", "", "Show the whole script, and not only the access", sets(style.script, ScriptShown::Listing)},
      {"--no-script", "", "Neither show the script nor carry it in the file", sets(style.script, ScriptShown::None)},
      {"--no-links", "", "Leave out the curves from lanes to banks", sets(style.links, false)},
      {"--no-legend", "", "Leave out the legend", sets(style.legend, false)},
      {"--worksheet", "", "A blank to fill in", sets(style.answerMode, AnswerMode::Worksheet)},
      {"--key", "", "The worksheet's answer key", sets(style.answerMode, AnswerMode::AnswerKey)},
      {"--arrange", "HOW", "Two views, or before and after: auto, row or column",
       enumInto(style.arrangement, arrangementNames)}};
  addGroup(flags, "How it looks", own);
}

}  // namespace

void declareFigureFlags(Flags& flags, io::FigureCall& call, GivenFlags& given) {
  const auto format = [&](const std::string& text) {
    given.format = true;
    return enumInto(call.page.format, formatNames)(text);
  };
  flags.push_back(
      {"-o,--output", "OUT", "The .png, .svg, .pdf or .gif to write; - is standard output", textInto(call.output)});
  flags.push_back({"--frames", "DIR", "Write a picture for each wavefront into this folder", textInto(call.frames)});
  flags.push_back({"--format", "F", "png, svg, pdf or gif, where OUT's ending does not say", format});
  declareSubject(flags, call, given);
  declareStyle(flags, call);
}

}  // namespace bankscope::cli
