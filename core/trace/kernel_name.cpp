#include "trace/kernel_name.h"

#include <cstdlib>
#include <memory>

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

}  // namespace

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

std::string KernelName::instance() const {
  return templateArguments ? fmt::format("{}<{}>", qualified, fmt::join(*templateArguments, ", ")) : qualified;
}

}  // namespace bankscope
