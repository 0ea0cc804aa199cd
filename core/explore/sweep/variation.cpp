#include "explore/sweep/variation.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <fmt/format.h>

#include "edit/constants.h"

namespace bankscope {
namespace {

/// Far past any address or size, and far from overflow.
constexpr std::int64_t largestValue = std::int64_t{1} << 40;

/// Takes the tokens of a variation from its front, blanks between them aside.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool take(std::string_view token) {
    skipBlanks();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool takeName(std::string& name) {
    skipBlanks();
    name.assign(rest_.begin(),
                std::ranges::find_if(rest_, [](unsigned char c) { return !std::isalnum(c) && c != '_'; }));
    return !name.empty() && !std::isdigit(name.front()) && take(name);
  }

  bool takeNumber(std::int64_t& number) {
    skipBlanks();
    const auto [end, error] = std::from_chars(std::to_address(rest_.begin()), std::to_address(rest_.end()), number);
    rest_.remove_prefix(end - rest_.data());
    return error == std::errc() && number >= -largestValue && number <= largestValue;
  }

  bool atEnd() {
    skipBlanks();
    return rest_.empty();
  }

 private:
  void skipBlanks() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  std::string_view rest_;
};

Variable variableOf(const ConstantOutline& constant) {
  constexpr std::int64_t mostSteps = 128;
  const SliderRange range = sliderRangeOf(constant);
  Variation variation{constant.name, std::clamp(range.from, -largestValue, largestValue),
                      std::clamp(range.to, -largestValue, largestValue)};
  while (variation.points() > mostSteps + 1) variation.step *= 2;
  // Longer steps must not miss the present value.
  if (constant.value >= variation.from && constant.value <= variation.to) {
    variation.from += (constant.value - variation.from) % variation.step;
  }
  return {variation, constant.value};
}

}  // namespace

std::string Variation::range() const {
  return step == 1 ? fmt::format("{}..{}", from, to) : fmt::format("{}..{}:{}", from, to, step);
}

tl::expected<Variation, std::string> parseVariation(std::string_view text) {
  Variation variation;
  Scanner scanner(text);
  const bool wellFormed = scanner.takeName(variation.name) && scanner.take("=") && scanner.takeNumber(variation.from) &&
                          scanner.take("..") && scanner.takeNumber(variation.to) &&
                          (!scanner.take(":") || scanner.takeNumber(variation.step)) && scanner.atEnd();
  if (!wellFormed)
    return tl::unexpected<std::string>("NAME=FROM..TO in whole numbers, such as PAD=0..8 or N=0..1024:32");
  if (variation.from > variation.to || variation.step < 1) return tl::unexpected<std::string>("a range that rises");
  if (variation.points() > mostSweepPoints) {
    return tl::unexpected(fmt::format("at most {} values (FROM..TO:STEP takes fewer)", mostSweepPoints));
  }
  return variation;
}

std::vector<Variable> variablesOf(const Outline& outline) {
  std::vector<Variable> variables(outline.constants.size());
  std::ranges::transform(outline.constants, variables.begin(), variableOf);
  for (const ArgumentOutline& argument : outline.arguments) {
    variables.push_back(variableOf({.name = argument.name, .value = argument.value.value_or(32)}));
    variables.back().value = argument.value;
  }
  return variables;
}

bool isArgument(const Outline& outline, std::string_view name) {
  return std::ranges::find(outline.arguments, name, &ArgumentOutline::name) != outline.arguments.end();
}

}  // namespace bankscope
