#include "script/missing_headers.h"

#include <algorithm>

#include <fmt/format.h>

namespace bankscope::script {
namespace {

/// The further runs together read and issue about this many tokens and requests. When that is used up, all conditions
/// that are left are turned in one run.
constexpr std::size_t workForRuns = 500'000;
constexpr std::size_t mostRuns = 40;

std::uint64_t hashOfTokens(const Preprocessed& source) {
  std::uint64_t hash = 0;
  const auto add = [&](std::span<const Token> tokens) {
    for (const Token& token : tokens)
      hash = hash * 1'000'003 + std::hash<std::string_view>{}(token.text) + token.packing;
  };
  add(source.stream.in(source.script));
  for (const SettingUse& setting : source.settings) add(source.stream.in(setting.expanded));
  return hash;
}

/// The order of the requests does not count, since it changes no cost.
auto summaryOf(const Trace& trace) {
  std::vector<std::uint64_t> hashes;
  hashes.reserve(trace.patterns.size());
  for (const Request& pattern : trace.patterns) hashes.push_back(RequestHash{}(pattern));
  std::uint64_t requests = 0;
  for (const TracedRequest& request : trace.requests) requests += hashes[request.pattern];
  std::uint64_t unknown = 0;
  for (const Site& site : trace.sites) unknown += site.unknownRequests;
  return std::tuple(requests, unknown, trace.complete, trace.launch.block);
}

std::string noteOn(const OpenCondition& condition) {
  if (condition.header.empty())
    return fmt::format("only the compiler can answer this '{}', and the shared accesses depend on it; use --compile",
                       condition.name);
  return fmt::format(
      "'{0}' is taken as not defined, but {1} was not read and may define it, and the shared accesses depend on that; "
      "give the header's folder with -I, or settle it here with #define {0} or #undef {0}",
      condition.name, condition.header);
}

}  // namespace

MissingHeaderCheck::MissingHeaderCheck(const Preprocessed& source, ScriptOptions options)
    : options_(std::move(options)), tokens_(source.stream.tokens.size()), meetsError_(source.meetsError) {
  if (source.openConditions.empty()) return;
  queue(source, nullptr);
  tokensHash_ = hashOfTokens(source);
  namesKernel_ = std::ranges::any_of(source.settings, [](const SettingUse& each) { return each.name.is("kernel"); });
}

void MissingHeaderCheck::queue(const Preprocessed& source, const OpenCondition* cause) {
  for (const OpenCondition& condition : source.openConditions) {
    if (!seen_.emplace(source.stream.files[condition.range.file].name, condition.range.begin).second) continue;
    if (!suppositions_.insert(condition.turnedBy).second) continue;
    // A condition that only another one's arm leads to is not in the user's reading, so that other one is blamed.
    waiting_.push_back(cause != nullptr ? *cause : condition);
    waiting_.back().turnedBy = condition.turnedBy;
  }
}

bool MissingHeaderCheck::changesRequests(const Trace& trace, const OpenCondition& condition, const Runner& runner) {
  Preprocessed source = preprocessed(trace.sources.files.front(), options_, true, condition.turnedBy);
  queue(source, &condition);
  // With an `#error` there is no such program.
  if ((source.meetsError && !meetsError_) || hashOfTokens(source) == tokensHash_) return false;
  const Trace other = runner(source).trace;
  if (trace.launch.kernel.empty() || other.launch.kernel == trace.launch.kernel)
    return summaryOf(other) != summaryOf(trace);
  // Without the kernel there is nothing to count, unless it is only that it could not be read.
  return std::ranges::any_of(other.diagnostics, [](const Diagnostic& each) {
    return each.code == DiagnosticCode::Syntax || each.code == DiagnosticCode::Unsupported;
  });
}

void MissingHeaderCheck::judge(ScriptRun& run, const Runner& runner) {
  Trace& trace = run.trace;
  if (waiting_.empty() || outcomeOf(trace.diagnostics) == Outcome::Broken) return;
  if (!namesKernel_ && !trace.launch.kernel.empty()) options_.settings.push_back({"kernel", run.outline.chosenKernel});
  const std::size_t runs = std::clamp<std::size_t>(workForRuns / (tokens_ + trace.requests.size()), 2, mostRuns);
  std::vector<OpenCondition> guilty;
  for (std::size_t at = 0; at < std::min(runs, waiting_.size()); ++at) {
    OpenCondition condition = waiting_[at];
    const std::size_t end = at + 1 == runs ? waiting_.size() : at + 1;
    for (std::size_t other = at + 1; other < end; ++other)
      condition.turnedBy.insert(waiting_[other].turnedBy.begin(), waiting_[other].turnedBy.end());
    if (changesRequests(trace, condition, runner))
      guilty.insert(guilty.end(), waiting_.begin() + static_cast<std::ptrdiff_t>(at),
                    waiting_.begin() + static_cast<std::ptrdiff_t>(end));
  }

  std::set<std::string_view> told;
  LineFinder lines(trace.sources);
  for (const OpenCondition& condition : guilty) {
    if (told.size() == mostRuns || !told.insert(condition.name).second) continue;
    trace.diagnostics.push_back(
        {Severity::Note, DiagnosticCode::Assumed, noteOn(condition), Location::of(condition.range)});
    lines.complete(trace.diagnostics.back().location);
    trace.complete = false;
  }
}

}  // namespace bankscope::script
