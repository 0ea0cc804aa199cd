#include "script/preprocess/open_conditions.h"

#include <algorithm>
#include <ranges>

#include "script/lex/lexer.h"
#include "script/lex/word_list.h"
#include "script/preprocess/known_headers.h"

namespace bankscope::script {
namespace {

/// Whether `lines` go on from a test of `name` by defining it as a qualifier, which means the same whoever defines it.
bool definesQualifier(std::span<const Token> lines, std::string_view name) {
  constexpr WordList qualifiers{"__host__ __device__ __forceinline__ __restrict* inline static extern"};
  return lines.size() > 3 && lines[1].is("define") && lines[2].is(name) && qualifiers.has(lines[3].text);
}

/// Whether `lines`, the rest of a file after a test of `name`, make that an include guard: they define the name as
/// nothing or 1, use it nowhere else, and give the test no `#else`.
bool definesGuard(std::span<const Token> lines, std::string_view name) {
  bool isDefined = false;
  for (int depth = 1; !lines.empty();) {
    const std::span<const Token> line = takeLine(lines);
    const std::string_view directive = line.size() > 1 && line[0].is("#") ? line[1].text : "";
    if (contains(line, name)) {
      const bool marks = line.size() == 3 || (line.size() == 4 && line[3].is("1"));
      if (depth != 1 || directive != "define" || !marks) return false;
      isDefined = true;
    }
    if (depth == 1 && directive.starts_with("el")) return false;
    if (depth > 0) depth += static_cast<int>(directive.starts_with("if")) - static_cast<int>(directive == "endif");
    if (depth == 0 && !isDefined) return false;
  }
  return isDefined;
}

}  // namespace

void OpenConditions::noteUnread(const HeaderName& header) {
  constexpr std::size_t mostKept = 100;
  const bool isKnown = comesWithCompiler(header.name) || isKnownLibrary(header.name);
  if (!isKnown) undefined_.clear();
  std::vector<HeaderName>& unread = result_.unreadHeaders;
  if (std::ranges::count(unread, header.name, &HeaderName::name) > 0) return;
  // An unknown header may define whatever an earlier one may, so the last place is enough for all that come later.
  if (unread.size() == mostKept && !isKnown) unread.pop_back();
  if (unread.size() < mostKept) unread.push_back(header);
}

std::vector<std::string_view> OpenConditions::openNamesIn(const Condition& condition, const Token& directive,
                                                          std::span<const Token> written,
                                                          std::span<const Token> following) {
  std::vector<std::string_view> open = condition.undefinedNames();
  macros_.charge(open.size() * result_.unreadHeaders.size(), directive);
  std::erase_if(open, [&](std::string_view each) {
    if (missingHeaderFor(each) == nullptr) return !asksCompiler(each);
    const bool isNegated = written.size() > 2 && written.size() < 6 && written[0].is("!");
    if (!directive.is("ifndef") && !isNegated) return false;
    macros_.charge(following.size() / 256, directive);
    return definesQualifier(following, each) || definesGuard(following, each);
  });
  return open;
}

std::optional<bool> OpenConditions::decide(const Condition& condition, std::span<const std::string_view> open,
                                           std::span<const Token> written) {
  SupposedMacros supposed;
  for (const std::string_view each : open) {
    if (const auto found = supposed_.find(each); found != supposed_.end()) supposed.insert(*found);
  }
  const std::optional<bool> answer = condition.holds(supposed);
  if (!answer || open.empty()) return answer;
  if (const auto turnedBy = condition.overturnedBy(open, supposed)) add(result_.stream.rangeOf(written), *turnedBy);
  return answer;
}

/// The latest header that was not read and may have defined the name, or null if there is none.
const HeaderName* OpenConditions::missingHeaderFor(std::string_view name) const {
  if (undefined_.contains(name)) return nullptr;
  const auto headers = std::views::reverse(result_.unreadHeaders);
  const auto found = std::ranges::find_if(headers, [&](const HeaderName& each) { return mayDefine(each.name, name); });
  return found == headers.end() ? nullptr : &*found;
}

void OpenConditions::add(SourceRange range, SupposedMacros turnedBy) {
  const std::string name = turnedBy.begin()->first;
  const HeaderName* header = missingHeaderFor(name);
  turnedBy.insert(supposed_.begin(), supposed_.end());
  macros_.charge(Includes::costOfSearch + turnedBy.size(), {.range = range});
  result_.openConditions.push_back({range, name, header != nullptr ? header->spelled() : "", std::move(turnedBy)});
}

}  // namespace bankscope::script
