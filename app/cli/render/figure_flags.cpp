#include "cli/render/figure_flags.h"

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
  return [&target, value](const std::string& /*none*/) -> Taken {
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
  return [&panels, &given](const std::string& text) -> Taken {
    if (!std::exchange(given, true)) panels.clear();
    return parsePanels(text).map([&](const Panels& more) {
      std::ranges::copy_if(more, std::back_inserter(panels), [&](Panel panel) { return !shows(panels, panel); });
    });
  };
}

void addGroup(Flags& flags, const char* heading, const Flags& group) {
  for (const Flag& flag : group) flags.emplace_back(flag).group = heading;
}

void declareSubject(Flags& flags, FigureCall& call, GivenFlags& given) {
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
      {"--vary", "NAME=FROM..TO", "The constant of a sweep", parsedInto(subject.variation, parseVariation)},
      {"--compiled", "", "Sweep the whole block as compiled", turnsOn(subject.compiled)},
      {"--measured", "FILE", "Add to plots what measure --json or sweep --measure --json saved",
       textInto(call.measured)}};
  addGroup(flags, "What to draw (by default the costliest request)", own);
}

void declareLooks(Flags& flags, FigureCall& call) {
  FigureStyle& style = call.style;
  const Flags own{
      {"--width", "W", "In pixels, or such as 85mm, 3.3in, 240pt", parsedInto(call.page.width, parseWidth)},
      {"--scale", "S", "A PNG's dots to a pixel; 1 is 96 DPI",
       numberInto(call.page.scale, smallestScale, largestScale)},
      {"--theme", "T", "light, dark or print", enumInto(style.theme, themeNames)},
      {"--transparent", "", "No background", turnsOn(call.page.transparent)},
      {"--title", "TEXT", "In place of the verdict", textInto(style.title)},
      {"--no-title", "", "Leave out the verdict", sets(style.title, std::string())},
      {"--no-explanation", "", "Leave out the sentence under it", sets(style.explanation, false)},
      {"--listing", "", "Show the whole script, and not only the access", sets(style.script, ScriptShown::Listing)},
      {"--no-script", "", "Neither show the script nor carry it in the file", sets(style.script, ScriptShown::None)},
      {"--no-links", "", "Leave out the curves from lanes to banks", sets(style.links, false)},
      {"--no-legend", "", "Leave out the legend", sets(style.legend, false)},
      {"--worksheet", "", "A blank to fill in", sets(style.reveal, Reveal::Worksheet)},
      {"--key", "", "The worksheet's answer key", sets(style.reveal, Reveal::Key)},
      {"--arrange", "HOW", "Two views, or before and after: auto, row or column",
       enumInto(style.arrangement, arrangementNames)}};
  addGroup(flags, "How it looks", own);
}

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

void declareFigureFlags(Flags& flags, FigureCall& call, GivenFlags& given) {
  const auto format = [&](const std::string& text) {
    given.format = true;
    return enumInto(call.page.format, formatNames)(text);
  };
  flags.push_back(
      {"-o,--output", "OUT", "The .png, .svg or .pdf to write; - is standard output", textInto(call.output)});
  flags.push_back({"--frames", "DIR", "Write a picture for each wavefront into this folder", textInto(call.frames)});
  flags.push_back({"--format", "F", "png, svg or pdf, where OUT's ending does not say", format});
  declareSubject(flags, call, given);
  declareLooks(flags, call);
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
  arguments.addIf(subject.compiled, "--compiled");
  arguments.add("--measured", call.measured);
  arguments.addIf(page.width.has_value(), "--width", page.width.value_or(Length{}).text());
  arguments.addIf(page.scale != 1, "--scale", page.scale);
  arguments.addIf(style.theme != ThemeKind::Light, "--theme", nameIn(themeNames, style.theme));
  arguments.addIf(page.transparent, "--transparent");
  arguments.addIf(style.title && !style.title->empty(), "--title", style.title.value_or(""));
  arguments.addIf(style.title && style.title->empty(), "--no-title");
  arguments.addIf(!style.explanation, "--no-explanation");
  arguments.addIf(style.script == ScriptShown::Listing, "--listing");
  arguments.addIf(style.script == ScriptShown::None, "--no-script");
  arguments.addIf(!style.links, "--no-links");
  arguments.addIf(!style.legend, "--no-legend");
  arguments.addIf(style.reveal == Reveal::Worksheet, "--worksheet");
  arguments.addIf(style.reveal == Reveal::Key, "--key");
  arguments.addIf(style.arrangement != Arrangement::Automatic, "--arrange",
                  nameIn(arrangementNames, style.arrangement));
  // A whole script would push the other flags out of sight.
  arguments.add("--after-text", call.afterText);
  return arguments.words;
}

}  // namespace bankscope::cli
