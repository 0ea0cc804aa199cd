#include "script/random/grammar.h"

#include <sstream>

namespace bankscope::test {
namespace {

/// The rules are recursive, so a rare seed would give megabytes, or never end.
constexpr int mostExpansions = 2000;

std::string takeName(std::string_view& rest) {
  const std::string name(rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz_")));
  rest.remove_prefix(name.size());
  return name;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

}  // namespace

Grammar::Grammar(const std::string& rules) {
  std::istringstream lines(rules);
  std::string name;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('|')) {
      rules_[name].push_back(line.substr(std::min<std::size_t>(2, line.size())));
    } else if (line.starts_with("  ")) {
      rules_.at(name).back() += "\n" + line.substr(2);
    } else if (!line.starts_with('#') && line.ends_with(':')) {
      name = line.substr(0, line.size() - 1);
    }
  }
}

std::optional<std::string> Grammar::generate(const std::string& rule, unsigned seed) {
  random_.seed(seed);
  chosen_.clear();
  ids_ = 0;
  expansions_ = 0;
  std::string text = expandRule(rule);
  return expansions_ <= mostExpansions ? std::optional(std::move(text)) : std::nullopt;
}

std::string Grammar::expandRule(const std::string& name) {
  if (++expansions_ > mostExpansions) return "";
  if (name == "n") return std::to_string(1 + random_() % 99);
  if (name == "id") return std::to_string(++ids_);
  const std::vector<std::string>& alternatives = rules_.at(name);
  return expand(alternatives[random_() % alternatives.size()]);
}

std::string Grammar::sticky(const std::string& name) {
  if (!chosen_.contains(name)) chosen_.emplace(name, expandRule(name));
  return chosen_[name];
}

std::string Grammar::expand(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const char first = text.front();
    text.remove_prefix(1);
    if (first == '$') {
      result += expandReference(text);
    } else if (first == '`') {
      const std::size_t end = text.find('`');
      const std::vector<std::string_view> choices = split(text.substr(0, end), '~');
      result += expand(choices[random_() % choices.size()]);
      text.remove_prefix(end + 1);
    } else {
      result += first;
    }
  }
  return result;
}

/// Expands what follows a `$`, and drops it from `rest`.
std::string Grammar::expandReference(std::string_view& rest) {
  if (rest.starts_with("{=")) {
    rest.remove_prefix(2);
    const std::string start = sticky(takeName(rest));
    rest.remove_prefix(1);
    return expandRule(start + takeName(rest));
  }
  if (rest.starts_with('=')) {
    rest.remove_prefix(1);
    return sticky(takeName(rest));
  }
  if (rest.size() < 2 || rest[1] != '*' || rest.front() > '9') return expandRule(takeName(rest));
  const int count = rest.front() - '0';
  rest.remove_prefix(2);
  const std::string name = takeName(rest);
  std::string result;
  for (int each = 0; each < count; ++each) result += (each == 0 ? "" : "\n") + expandRule(name);
  return result;
}

}  // namespace bankscope::test
