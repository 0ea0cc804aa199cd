#include "pipeline/kernel_choice.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include <fmt/format.h>

#include "trace/numbers.h"

namespace bankscope {
namespace {

bool haveSameTemplateArguments(const KernelName& wanted, const KernelName& actual) {
  if (!wanted.templateArguments) return !wanted.parameters || !actual.templateArguments;
  if (!actual.templateArguments || wanted.templateArguments->size() > actual.templateArguments->size()) return false;
  return std::equal(wanted.templateArguments->begin(), wanted.templateArguments->end(),
                    actual.templateArguments->begin(), [](const std::string& a, const std::string& b) {
                      return a.empty() || normalSpellingOf(a) == normalSpellingOf(b);
                    });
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
