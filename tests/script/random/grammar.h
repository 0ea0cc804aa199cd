#pragma once

#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace bankscope::test {

/// Makes random text from rules. A rule is a line `name:` and then its alternatives. Each of those starts with `| `,
/// and goes on over the lines after it that start with two spaces. A line that starts with `#` is a comment.
///
///     $name      one of that rule's alternatives
///     $=name     the same, but chosen only once for the whole text
///     $3*name    three of them, each on a line of its own
///     ${=name}x  the rule whose name is that choice followed by x
///     $n, $id    a number from 1 to 99; a number that was not used before
///     `a~b~c`    one of a, b and c
class Grammar {
 public:
  explicit Grammar(const std::string& rules);

  /// The same seed gives the same text on every system.
  /// Gives none if the text grows too long.
  std::optional<std::string> generate(const std::string& rule, unsigned seed);

 private:
  std::string expand(std::string_view text);
  std::string expandReference(std::string_view& rest);
  std::string expandRule(const std::string& name);
  std::string sticky(const std::string& name);

  std::map<std::string, std::vector<std::string>> rules_;
  std::map<std::string, std::string> chosen_;
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): `generate` seeds it.
  int ids_ = 0;
  int expansions_ = 0;
};

}  // namespace bankscope::test
