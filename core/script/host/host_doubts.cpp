#include "script/host/host_doubts.h"

#include <algorithm>

#include "script/host/value_sources.h"
#include "script/lex/lexer.h"

namespace bankscope::script {
namespace {

/// The stretches of a file from a condition on `__CUDA_ARCH__` to its `#endif`.
void addDeviceOnlyRanges(std::string_view text, FileId file, std::vector<SourceRange>& ranges) {
  if (text.find("__CUDA_ARCH__") == std::string_view::npos) return;
  const std::vector<Token> tokens = tokenize(text, file);
  std::vector<std::optional<std::uint32_t>> starts;
  std::string_view directive;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.startsLine) {
      directive = token.is("#") && at + 1 < tokens.size() ? tokens[at + 1].text : "";
      if (directive.starts_with("if")) starts.emplace_back();
      if (directive != "endif" || starts.empty()) continue;
      if (starts.back()) ranges.push_back({file, *starts.back(), token.range.begin});
      starts.pop_back();
    } else if (token.is("__CUDA_ARCH__") && (directive.starts_with("if") || directive == "elif") && !starts.empty()) {
      starts.back() = starts.back().value_or(token.range.begin);
    }
  }
}

class Doubts {
 public:
  Doubts(const Preprocessed& source, const Program& program) : stream_(source.stream), program_(program) {
    for (FileId file = 0; file < stream_.files.size(); ++file)
      addDeviceOnlyRanges(stream_.files[file].text, file, deviceOnly_);
    for (const Function& function : program.functions) {
      if (function.launches) addJumpsIn(function.span);
    }
  }

  bool any() const { return !deviceOnly_.empty() || !jumps_.empty(); }

  bool surround(const Expr* part) const {
    return std::ranges::any_of(sourcesOf(program_, {&part, 1}), [&](const Expr* source) {
      const bool changes = source->kind == ExprKind::Assign || source->kind == ExprKind::Increment;
      const auto passesIt = [&](TokenSpan jump) {
        return jump.holds(source->span.begin) && !jump.holds(part->span.begin);
      };
      return isDeviceOnly(*source, *part) || (changes && std::ranges::any_of(jumps_, passesIt));
    });
  }

 private:
  /// A jump spans the tokens between the first `goto` of a label and that label.
  void addJumpsIn(TokenSpan function) {
    std::unordered_map<std::string_view, std::uint32_t> firstGoto;
    for (std::uint32_t at = function.begin; at < function.end; ++at) {
      if (stream_.tokens[at].is("goto")) firstGoto.try_emplace(stream_.tokens[at + 1].text, at);
    }
    for (std::uint32_t at = function.begin; at < function.end && !firstGoto.empty(); ++at) {
      const auto from = firstGoto.find(stream_.tokens[at].text);
      if (from != firstGoto.end() && stream_.tokens[at + 1].is(":"))
        jumps_.push_back({std::min(at, from->second), std::max(at, from->second)});
    }
  }

  /// A condition that encloses the launch too, as a guard around a whole file does, changes nothing about it.
  bool isDeviceOnly(const Expr& source, const Expr& part) const {
    return std::ranges::any_of(deviceOnly_, [&](SourceRange range) {
      const auto holds = [&](SourceRange place) {
        return range.file == place.file && place.begin >= range.begin && place.begin < range.end;
      };
      return holds(stream_.tokens[source.span.begin].range) && !holds(stream_.rangeOf(part.span));
    });
  }

  const TokenStream& stream_;
  const Program& program_;
  std::vector<SourceRange> deviceOnly_;
  std::vector<TokenSpan> jumps_;
};

}  // namespace

void forgetDoubtfulParts(const Preprocessed& source, const Program& program, std::span<HostLaunch> launches) {
  if (launches.empty()) return;
  const Doubts doubts(source, program);
  if (!doubts.any()) return;
  // Each question takes a search of the whole program. Past this many, every part is in doubt.
  constexpr std::size_t mostSearches = 256;
  std::unordered_map<const Expr*, bool> answers;
  const auto isInDoubt = [&](const Expr* part) {
    if (!answers.contains(part)) answers[part] = answers.size() >= mostSearches || doubts.surround(part);
    return answers[part];
  };
  const auto forget = [&](Value& value, const Expr* part) {
    if (value.type != nullptr && value.role == Role::Value && value.isUniform() && isInDoubt(part))
      value = Value::unknownOf(value.type, untrackedReason);
  };
  for (HostLaunch& launch : launches) {
    const std::vector<const Expr*>& configuration = launch.expr->right->items;
    if (isInDoubt(configuration[0])) launch.grid.reset();
    if (isInDoubt(configuration[1])) launch.block.reset();
    if (configuration.size() > 2 && isInDoubt(configuration[2])) launch.dynamicBytes.reset();
    for (Argument& argument : launch.arguments) forget(argument.value, argument.expr);
    for (std::size_t at = 0; at < launch.templateArguments.size(); ++at)
      forget(launch.templateArguments[at], launch.expr->left->items[at]);
  }
}

}  // namespace bankscope::script
