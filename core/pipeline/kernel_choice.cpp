#include "pipeline/kernel_choice.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "trace/numbers.h"

namespace bankscope {
namespace {

bool isWordCharacter(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

std::vector<std::string_view> wordsAndSignsOf(std::string_view text) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::size_t length = std::max<std::size_t>(1, std::ranges::find_if_not(text, isWordCharacter) - text.begin());
    if (text.front() != ' ') parts.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return parts;
}

/// One spelling for a type or value that people, demanglers and Nsight Compute spell differently. `const float *` and
/// `float const*` agree, as do `(unsigned int)4` and `4u`, and `true` and `(bool)1`.
std::string normalSpellingOf(std::string_view text) {
  std::vector<std::string_view> parts;
  std::size_t consts = 0;
  for (std::string_view part : wordsAndSignsOf(text)) {
    const std::string_view last = parts.empty() ? "" : parts.back();
    const bool isNumber = std::isdigit(static_cast<unsigned char>(part.front())) != 0;
    if (last == ")" && (isNumber || part == "-")) {
      const auto open = std::find(parts.rbegin(), parts.rend(), "(");
      if (open != parts.rend()) parts.erase(std::prev(open.base()), parts.end());
    }
    if (isNumber) part = part.substr(0, part.find_last_not_of("uUlL") + 1);
    if (part == "true" || part == "false") part = part == "true" ? "1" : "0";
    if (part == "__half" || part == "__nv_bfloat16") part.remove_prefix(2);
    const bool isImplied = part == "int" && (last == "unsigned" || last == "long" || last == "short");
    consts += part == "const" ? 1 : 0;
    if (!isImplied && part != "const" && !part.starts_with("__restrict")) parts.push_back(part);
  }
  return fmt::format("{} {}", fmt::join(parts, " "), consts);
}

bool haveSameTemplateArguments(const KernelName& wanted, const KernelName& actual) {
  if (!wanted.templateArguments) return !wanted.parameters || !actual.templateArguments;
  if (!actual.templateArguments || wanted.templateArguments->size() > actual.templateArguments->size()) return false;
  return std::equal(wanted.templateArguments->begin(), wanted.templateArguments->end(),
                    actual.templateArguments->begin(), [](const std::string& a, const std::string& b) {
                      return a.empty() || normalSpellingOf(a) == normalSpellingOf(b);
                    });
}

/// Nsight Compute writes T1 for the first template argument.
std::string withTemplateArguments(std::string_view type, const KernelName& kernel) {
  std::string spelled;
  for (const std::string_view part : wordsAndSignsOf(type)) {
    std::string_view meant = part;
    for (std::size_t at = 0; kernel.templateArguments && at < kernel.templateArguments->size(); ++at) {
      if (part == fmt::format("T{}", at + 1)) meant = (*kernel.templateArguments)[at];
    }
    spelled.append(meant).append(" ");
  }
  return spelled;
}

bool haveSameParameters(const KernelName& wanted, const KernelName& actual) {
  // An `extern "C"` kernel's symbol does not tell its parameters.
  if (!wanted.parameters || !actual.parameters) return true;
  return std::ranges::equal(*wanted.parameters, *actual.parameters, [&](const std::string& a, const std::string& b) {
    return normalSpellingOf(withTemplateArguments(a, actual)) == normalSpellingOf(b);
  });
}

}  // namespace

std::vector<std::size_t> kernelsNamed(std::span<const std::string> symbols, const std::string& setting) {
  const auto exact = std::ranges::find(symbols, setting);
  if (exact != symbols.end()) return {static_cast<std::size_t>(exact - symbols.begin())};
  return kernelsNamed(symbols, KernelName::of(setting));
}

std::vector<std::size_t> kernelsNamed(std::span<const std::string> symbols, const KernelName& wanted) {
  // Each candidate has a rank, and only those of the best rank are meant.
  std::vector<std::size_t> best;
  int bestRank = 0;
  for (std::size_t at = 0; at < symbols.size(); ++at) {
    if (symbols[at].find(wanted.plain()) == std::string::npos) continue;
    const KernelName actual = KernelName::of(symbols[at]);
    if (!("::" + actual.qualified).ends_with("::" + wanted.qualified) || !haveSameTemplateArguments(wanted, actual))
      continue;
    // A template's parameters can be spelled in too many ways to rule an instance out.
    const bool sameParameters = haveSameParameters(wanted, actual);
    if (!sameParameters && !actual.templateArguments) continue;
    const int rank = (actual.qualified == wanted.qualified ? 4 : 0) + (sameParameters ? 2 : 0) +
                     (wanted.templateArguments.has_value() == actual.templateArguments.has_value() ? 1 : 0);
    if (rank > bestRank) best.clear();
    bestRank = std::max(bestRank, rank);
    if (rank == bestRank) best.push_back(at);
  }
  return best;
}

std::vector<std::string> shortestNamesOf(std::span<const std::string> symbols) {
  std::vector<std::array<std::string, 3>> forms;
  std::array<std::unordered_map<std::string, int>, 3> uses;
  for (const std::string& symbol : symbols) {
    const std::string signature = demangled(symbol);
    const KernelName name = KernelName::of(signature);
    forms.push_back({name.qualified, name.instance(), signature});
    for (std::size_t form = 0; form < uses.size(); ++form) ++uses[form][forms.back()[form]];
  }
  std::vector<std::string> names(symbols.begin(), symbols.end());
  for (std::size_t at = 0; at < names.size(); ++at) {
    for (std::size_t form = uses.size(); form-- > 0;) {
      if (uses[form][forms[at][form]] == 1) names[at] = forms[at][form];
    }
  }
  return names;
}

std::string someOf(std::span<const std::string> names) {
  constexpr std::size_t mostNamed = 8;
  constexpr std::size_t longest = 100;
  std::string text;
  for (const std::string& name : names.first(std::min(names.size(), mostNamed)))
    text += fmt::format("{}{:.{}}{}", text.empty() ? "" : ", ", name, longest, name.size() > longest ? "..." : "");
  if (names.size() <= mostNamed) return text;
  return fmt::format("{}, and {} more", text, grouped(static_cast<std::int64_t>(names.size() - mostNamed)));
}

}  // namespace bankscope
