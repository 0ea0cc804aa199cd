#include "explore/sweep/variation.h"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "edit/constants.h"
#include "edit/settings.h"

namespace bankscope {
namespace {

constexpr std::int64_t mostPoints = 4097;
/// `parseVariation` takes up to 12 digits. That is far more than any address or size, and far from overflow.
constexpr std::int64_t largestValue = 999'999'999'999;

SweepParameter sweepParameterOf(const ConstantOutline& constant) {
  constexpr std::int64_t mostSteps = 128;
  const SliderRange range = sliderRangeOf(constant);
  Variation variation{constant.name, std::clamp(range.from, -largestValue, largestValue),
                      std::clamp(range.to, -largestValue, largestValue)};
  while (variation.points() > mostSteps + 1) variation.step *= 2;
  // Shift the start, so that the present value is one of the points whatever the increment.
  if (constant.value >= variation.from && constant.value <= variation.to) {
    variation.from += (constant.value - variation.from) % variation.step;
  }
  return {variation, constant.value};
}

bool isArgument(const Outline& outline, std::string_view name) {
  // A number is a parameter's place.
  if (!name.empty() && name.front() >= '0' && name.front() <= '9') return true;
  return std::ranges::find(outline.arguments, name, &ArgumentOutline::name) != outline.arguments.end();
}

}  // namespace

std::string Variation::range() const {
  return step == 1 ? fmt::format("{}..{}", from, to) : fmt::format("{}..{}:{}", from, to, step);
}

tl::expected<Variation, std::string> parseVariation(std::string_view text) {
  // std::regex recurses for each character, so every repeat has a bound.
  static const std::regex form(
      fmt::format(R"({0}([A-Za-z_][\w.]{{0,255}}|\d{{1,5}}(?:\+\d{{1,5}})?){0}={1}\.\.{1}(?::{1})?)", " {0,16}",
                  R"( {0,16}(-?\d{1,12}) {0,16})"));
  std::match_results<std::string_view::const_iterator> parts;
  if (!std::regex_match(text.begin(), text.end(), parts, form)) {
    return tl::unexpected<std::string>("NAME=FROM..TO in whole numbers, such as PAD=0..8 or N=0..1024:32");
  }
  Variation variation{parts[1], std::stoll(parts[2]), std::stoll(parts[3]),
                      parts[4].matched ? std::stoll(parts[4]) : 1};
  if (variation.from > variation.to || variation.step < 1) return tl::unexpected<std::string>("a range that rises");
  if (variation.points() > mostPoints) {
    return tl::unexpected(fmt::format("at most {} values (FROM..TO:STEP takes fewer)", mostPoints));
  }
  return variation;
}

std::vector<SweepParameter> sweepParametersOf(const Outline& outline, const KernelTemplate& kernel) {
  std::vector<SweepParameter> parameters(outline.constants.size());
  std::ranges::transform(outline.constants, parameters.begin(), sweepParameterOf);
  for (const TemplateNumber& number : kernel.numbers) {
    if (number.value) parameters.push_back(sweepParameterOf(number.asConstant()));
  }
  for (const ArgumentOutline& argument : outline.arguments) {
    parameters.push_back(sweepParameterOf({.name = argument.name, .value = argument.value.value_or(32)}));
    parameters.back().value = argument.value;
  }
  return parameters;
}

ScriptOptions withParameter(ScriptOptions options, const Outline& outline, const Definition& parameter,
                            const KernelTemplate& kernel) {
  if (const TemplateNumber* number = kernel.find(parameter.name); number != nullptr && !number->followsConstant) {
    const std::vector<Setting> settings = settingsOfInstance(kernel, *number, parameter.value);
    options.settings.insert(options.settings.end(), settings.begin(), settings.end());
  } else if (isArgument(outline, parameter.name)) {
    options.settings.push_back(argumentSetting(parameter.name, parameter.value));
  } else {
    options.definitions.push_back(parameter);
  }
  return options;
}

Edits setParameter(std::string_view text, const Outline& outline, const std::string& name, std::int64_t value,
                   const KernelTemplate& kernel) {
  if (const TemplateNumber* number = kernel.find(name)) return setTemplateNumber(text, outline, kernel, *number, value);
  if (isArgument(outline, name)) return setSetting(text, outline, argumentSetting(name, std::to_string(value)));
  const auto constant = std::ranges::find(outline.constants, name, &ConstantOutline::name);
  if (constant != outline.constants.end()) return setConstant(text, *constant, value);
  return adoptDefinition(text, outline, {name, std::to_string(value)});
}

}  // namespace bankscope
