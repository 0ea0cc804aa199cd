#include "trace/kernel_name.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <ranges>

#include <cxxabi.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "trace/text.h"

namespace bankscope {
namespace {

/// If the text ends in a list between these brackets, takes that off and returns its items. Angle brackets inside round
/// ones do not count, since they may be comparisons.
std::optional<std::vector<std::string>> takeLastList(std::string_view& text, char open, char close) {
  if (!text.ends_with(close)) return std::nullopt;
  std::vector<std::string> items;
  int round = 0;
  int angles = 0;
  for (std::size_t end = text.size() - 1, at = end; at-- > 0;) {
    const char c = text[at];
    if (round == 0 && angles == 0 && (c == open || c == ',')) {
      const std::string_view item = trimmed(text.substr(at + 1, end - at - 1));
      if (!item.empty()) items.emplace_back(item);
      end = at;
      if (c == ',') continue;
      text = trimmed(text.substr(0, at));
      return std::vector(items.rbegin(), items.rend());
    }
    round += static_cast<int>(c == ')') - static_cast<int>(c == '(');
    if (round == 0) angles += static_cast<int>(c == '>') - static_cast<int>(c == '<');
  }
  return std::nullopt;
}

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

/// Removes the cast that the parts end in.
void dropCast(std::vector<std::string_view>& parts) {
  const auto open = std::ranges::find(parts | std::views::reverse, std::string_view("("));
  if (open != parts.rend()) parts.erase(std::prev(open.base()), parts.end());
}

}  // namespace

std::string normalSpellingOf(std::string_view text) {
  std::vector<std::string_view> parts;
  std::size_t consts = 0;
  for (std::string_view part : wordsAndSignsOf(text)) {
    const std::string_view last = parts.empty() ? "" : parts.back();
    const bool isNumber = std::isdigit(static_cast<unsigned char>(part.front())) != 0;
    if (last == ")" && (isNumber || part == "-")) dropCast(parts);
    if (isNumber) part = part.substr(0, part.find_last_not_of("uUlL") + 1);
    if (part == "true" || part == "false") part = part == "true" ? "1" : "0";
    if (part == "__half" || part == "__nv_bfloat16") part.remove_prefix(2);
    const bool isImplied = part == "int" && (last == "unsigned" || last == "long" || last == "short");
    consts += part == "const" ? 1 : 0;
    if (!isImplied && part != "const" && !part.starts_with("__restrict")) parts.push_back(part);
  }
  return fmt::format("{} {}", fmt::join(parts, " "), consts);
}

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

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                         &std::free);
  return name ? name.get() : symbol;
}

KernelName KernelName::of(const std::string& text) {
  std::string whole = demangled(text);
  for (const std::string_view unnamed : {"(anonymous namespace)::", "<unnamed>::"}) {
    for (std::size_t at = 0; (at = whole.find(unnamed, at)) != std::string::npos;) whole.erase(at, unnamed.size());
  }
  // Numba hangs long tags on each name.
  for (std::size_t at = 0; (at = whole.find("[abi:", at)) != std::string::npos;)
    whole.erase(at, std::min(whole.find(']', at), whole.size()) + 1 - at);
  std::string_view rest = trimmed(whole);
  KernelName name;
  name.parameters = takeLastList(rest, '(', ')');
  name.templateArguments = takeLastList(rest, '<', '>');
  // What stands before a space is the result's type.
  rest = rest.substr(rest.rfind(' ') + 1);
  name.qualified = rest.substr(rest.starts_with("::") ? 2 : 0);
  return name;
}

std::string_view KernelName::plain() const { return std::string_view(qualified).substr(qualified.rfind(':') + 1); }

std::string KernelName::setting() const {
  return parameters ? fmt::format("{}({})", instance(), fmt::join(*parameters, ", ")) : instance();
}

std::string KernelName::instance() const {
  return templateArguments ? fmt::format("{}<{}>", qualified, fmt::join(*templateArguments, ", ")) : qualified;
}

}  // namespace bankscope
