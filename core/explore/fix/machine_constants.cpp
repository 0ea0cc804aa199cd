#include "explore/fix/machine_constants.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "edit/text_edit.h"
#include "explore/fix/declarations.h"
#include "explore/fix/global_proof.h"
#include "explore/fix/machine_proof.h"
#include "model/pausing.h"
#include "script/lex/literals.h"

namespace bankscope::fixing {
namespace {

constexpr int mostBuilds = 12;

/// A number in the script that may set a layout.
struct Knob {
  /// A number that stands in `Swizzle<...>` itself has no name.
  std::string name;
  SourceRange range;
  std::int64_t value = 0;
  LayoutKind kind = LayoutKind::Pad;
  /// It is added to something, as most pads are. Otherwise it may be a whole row's length.
  bool isTerm = false;
};

bool isFirstOfSwizzle(const Tokens& tokens, int token) {
  return tokens[token - 1].is("<") && tokens[token - 2].is("Swizzle") && tokens[token + 1].is(",");
}

bool isConstantsName(const Tokens& tokens, int name) {
  if (tokens.inDirective(name)) return tokens[name - 1].is("define");
  if (!tokens[name + 1].is("=") || !isAnyOf(tokens[name + 3], {";", ","}) || !declaresName(tokens, name)) return false;
  for (int word = name - 1; word >= 0 && !isAnyOf(tokens[word], {";", "{", "}"}); --word) {
    if (isAnyOf(tokens[word], {"const", "constexpr"})) return true;
  }
  return false;
}

std::optional<Knob> knobAt(const Tokens& tokens, int token, const Analysis& exact) {
  const std::optional<script::NumberLiteral> number =
      tokens[token].kind == script::TokenKind::Number ? script::numberSpelled(tokens[token].text) : std::nullopt;
  if (!number || number->isReal) return std::nullopt;
  Knob knob{"", tokens[token].range, static_cast<std::int64_t>(number->integer), LayoutKind::Swizzle};
  if (isFirstOfSwizzle(tokens, token)) return mayChange(tokens, token, exact) ? std::optional(knob) : std::nullopt;

  const int name = token - (tokens[token - 1].is("=") ? 2 : 1);
  if (!isConstantsName(tokens, name) || valueOf(tokens, name) != Span{token, token + 1}) return std::nullopt;
  knob.name = tokens[name].text;
  const std::vector<int> mentions = tokens.find(knob.name);
  const auto some = [&](auto test) { return std::ranges::any_of(mentions, test); };
  knob.isTerm =
      some([&](int at) { return tokens[at - 1].is("+") && isAnyOf(tokens[at + 1], {"]", ")", ";", ",", ">"}); });
  const bool isRow = some([&](int at) {
    return (tokens[at - 2].is("]") && tokens[at - 1].is("[") && tokens[at + 1].is("]")) || tokens[at - 1].is("*");
  });
  if (!some([&](int at) { return isFirstOfSwizzle(tokens, at); })) knob.kind = LayoutKind::Pad;
  const bool mayBeLayout = knob.kind == LayoutKind::Swizzle || knob.isTerm || isRow;
  return mayBeLayout && mayChange(tokens, name, exact) ? std::optional(knob) : std::nullopt;
}

/// The likeliest come first.
std::vector<Knob> knobsOf(const Analysis& exact) {
  const Tokens tokens(exact.script.text);
  std::vector<Knob> knobs;
  for (int token = 0; token < tokens.size(); ++token) {
    if (std::optional<Knob> knob = knobAt(tokens, token, exact)) knobs.push_back(std::move(*knob));
  }
  std::ranges::stable_partition(knobs, [](const Knob& each) { return each.isTerm || each.kind != LayoutKind::Pad; });
  return knobs;
}

std::vector<std::int64_t> valuesToTry(const Knob& knob, std::span<const MachineLayout> layouts) {
  std::vector<std::int64_t> values;
  const auto add = [&](std::int64_t value) {
    if (value >= 0 && value != knob.value && std::ranges::count(values, value) == 0) values.push_back(value);
  };
  if (knob.kind == LayoutKind::Swizzle) {
    // Three bits choose among all the 16-byte chunks of a row of banks.
    for (const std::int64_t bits : {3, 2, 1}) add(bits);
    return values;
  }
  for (const MachineLayout& layout : layouts) {
    for (const int by : layout.pads) add(knob.value + by);
  }
  // The array's type may be hidden, as in a buffer of bytes. These are 16 bytes of halves and of floats.
  if (knob.isTerm) {
    add(knob.value + 8);
    add(knob.value + 4);
  }
  return values;
}

/// Names the arrays whose count has fallen.
std::string arraysHelped(const Reading& before, const Reading& after) {
  std::map<std::string_view, std::int64_t> gains;
  for (const Reading* reading : {&before, &after}) {
    for (SiteId site = 0; site < reading->trace.sites.size(); ++site) {
      gains[reading->trace.arrayNameOf(reading->trace.sites[site])] +=
          (reading == &before ? 1 : -1) * reading->report.sites[site].counts.wavefronts;
    }
  }
  std::string names;
  for (const auto& [name, gain] : gains) {
    if (gain > 0 && !name.empty()) names += fmt::format("{}{}", names.empty() ? "" : " and ", name);
  }
  return names.empty() ? "shared memory" : names;
}

LayoutChange changeOf(const Knob& knob, std::int64_t value, std::string arrays) {
  const std::string edit =
      knob.name.empty() ? fmt::format("Swizzle<{}, ...>", value) : fmt::format("{} = {}", knob.name, value);
  std::string title = fmt::format("{} {}: {}", knob.kind == LayoutKind::Pad ? "Pad rows of" : "Swizzle", arrays, edit);
  return {.array = std::move(arrays), .kind = knob.kind, .title = std::move(title)};
}

}  // namespace

std::optional<Fix> fixByConstants(const Analysis& exact, std::span<const MachineLayout> layouts,
                                  const Analyzer& compiler, const std::stop_token& stop) {
  const std::vector<Knob> knobs = knobsOf(exact);
  if (knobs.empty()) return std::nullopt;
  const std::string& script = exact.script.text;
  const Analyzer withData = withRandomData(compiler, exact);
  const Analysis before = withData(exact.script, stop);
  Fix fix{.after = figuresOf(exact)};
  Reading best = exact.compiled;
  Edits kept;
  int builds = 0;
  for (const Knob& knob : knobs) {
    const Reading last = best;
    std::optional<std::int64_t> chosen;
    for (const std::int64_t value : valuesToTry(knob, layouts)) {
      if (fix.after.compiled == fix.after.floor || ++builds > mostBuilds || shouldStop(stop)) break;
      Edits edits = kept;
      edits.push_back(replacing(knob.range, std::to_string(value)));
      const SourceFile edited{exact.script.name, applyEdits(script, tidied(script, edits))};
      Analysis after = compiler(edited, stop);
      const bool gains = after.outcome() != Outcome::Broken && figuresOf(after).compiled < fix.after.compiled;
      if (!gains || !doesTheSame(before, withData(edited, stop))) continue;
      chosen = value;
      fix.text = edited.text;
      fix.after = figuresOf(after);
      best = std::move(after.compiled);
    }
    if (!chosen) continue;
    kept.push_back(replacing(knob.range, std::to_string(*chosen)));
    fix.changes.push_back(changeOf(knob, *chosen, arraysHelped(last, best)));
  }
  fix.files = {{exact.script, fix.text}};
  return fix.changes.empty() ? std::nullopt : std::optional(std::move(fix));
}

}  // namespace bankscope::fixing
