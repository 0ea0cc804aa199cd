#include "script/setup/long_size.h"

#include <algorithm>

#include "script/setup/counts.h"

namespace bankscope::script {
namespace {

/// `long`, `ulong`, `long2` and their kin, but not a half of `long long` or `long double`.
bool namesLong(std::span<const Token> tokens, std::size_t at) {
  std::string_view word = tokens[at].text;
  if (word.size() < 4) return false;
  if (word == "long") {
    const auto lengthens = [&](std::size_t place) {
      return place < tokens.size() && (tokens[place].is("long") || tokens[place].is("double"));
    };
    return !lengthens(at - 1) && !lengthens(at + 1);
  }
  if (word.starts_with('u')) word.remove_prefix(1);
  return word == "long" || (word.size() > 4 && word.starts_with("long") && word[4] >= '1' && word[4] <= '4');
}

/// Where the script names a `long` that the block may meet: not in host code, and not in another kernel.
std::optional<SourceRange> firstLongIn(const Parsed& parsed, const Function* kernel) {
  const TokenStream& stream = parsed.source.stream;
  const auto search = [&](TokenSpan span, const auto& counts) -> std::optional<SourceRange> {
    const std::span<const Token> tokens = stream.in(span);
    for (std::uint32_t at = 0; at < tokens.size(); ++at) {
      if (namesLong(tokens, at) && counts(span.begin + at)) return stream.rangeOf(tokens[at]);
    }
    return std::nullopt;
  };
  const auto anywhere = [](std::uint32_t) { return true; };
  if (const auto own = search(kernel != nullptr ? kernel->span : parsed.source.script, anywhere)) return own;
  for (const SettingUse& use : parsed.source.settings) {
    if (const auto given = search(use.expanded, anywhere)) return given;
  }
  // Host code may also choose `long` as the argument of a kernel's template.
  if (kernel == nullptr || !kernel->descriptor().parameters.empty()) return search(parsed.source.script, anywhere);
  std::vector<bool> isApart(parsed.source.script.end);
  for (const Function& function : parsed.program.functions) {
    const bool isFree = function.body != nullptr && function.descriptor().outer->outer == nullptr;
    if (isFree && parsed.source.script.holds(function.nameToken) &&
        !contains(stream.in({function.span.begin, function.nameToken}), "__device__"))
      std::fill(isApart.begin() + function.span.begin, isApart.begin() + function.span.end, true);
  }
  return search(parsed.source.script, [&](std::uint32_t at) { return !isApart[at]; });
}

}  // namespace

void noteSizeOfLong(const Parsed& parsed, const Function* kernel, const Settings& settings) {
  const std::optional<SourceRange> use = settings.isLongGiven ? std::nullopt : firstLongIn(parsed, kernel);
  if (!use) return;
  const bool isOld = settings.arch.capability < Capability{5, 0};
  if (!isOld) {
    const auto ours = countsOfRun(parsed);
    if (countsOf(runTrial(parsed, {.block = parsed.trace.launch.block, .hasShortLongs = true})) == ours) return;
  }
  parsed.trace.diagnostics.push_back(
      {Severity::Note, DiagnosticCode::Assumed,
       fmt::format("'long' is taken as 8 bytes{}; on Windows and on 32-bit hosts it has 4, so give long_bytes(4) or "
                   "long_bytes(8)",
                   isOld ? "" : ", and the count depends on that"),
       locationOf(*use)});
  parsed.machine.reporter.askFor({MissingOutline::Kind::LongBytes, "long_bytes", *use, "4"});
}

}  // namespace bankscope::script
