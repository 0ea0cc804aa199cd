#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include <tl/expected.hpp>

namespace bankscope::cli {

/// The result of giving a flag a value. The error describes what the flag accepts, such as "a whole number".
using SetResult = tl::expected<void, std::string>;

/// Stores one value of a flag.
using Setter = std::function<SetResult(const std::string& value)>;

struct Flag {
  /// Such as "--json" or "-o,--output". A name without dashes, such as "FILE", is a positional argument.
  /// One that ends in "..." takes any number of values.
  std::string names;
  /// What the help calls its value: "N". Empty for a switch or a positional argument.
  std::string value;
  std::string help;
  /// Called each time the flag is given, in order.
  Setter set;
  bool required = false;
  /// The heading under which the help lists the flag.
  std::string group = "Options";
};

/// A command's flags, in the order that the help lists them: `flags.push_back({"--json", "", "Print JSON",
/// turnsOn(json_)})`.
using Flags = std::vector<Flag>;

Setter turnsOn(bool& target);

/// `Target` is a std::string or an optional one.
template <class Target>
Setter textInto(Target& target) {
  return [&target](const std::string& value) -> SetResult {
    target = value;
    return {};
  };
}

tl::expected<std::int64_t, std::string> integerIn(const std::string& text, std::int64_t least, std::int64_t most);
tl::expected<double, std::string> numberIn(const std::string& text, double least, double most);
tl::expected<std::size_t, std::string> indexAmong(const std::string& text, const std::vector<std::string>& choices);

/// `Target` is an integer or an optional one.
template <class Target>
Setter integerInto(Target& target, std::int64_t least = 0, std::int64_t most = std::numeric_limits<int>::max()) {
  return [&target, least, most](const std::string& value) {
    return integerIn(value, least, most).map([&](std::int64_t number) { target = number; });
  };
}

/// `Target` is a double or an optional one.
template <class Target>
Setter numberInto(Target& target, double least, double most) {
  return [&target, least, most](const std::string& value) {
    return numberIn(value, least, most).map([&](double number) { target = number; });
  };
}

}  // namespace bankscope::cli
