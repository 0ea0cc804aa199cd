#include "script/unseen/text_search.h"

#include <functional>

#include "script/lex/word_list.h"
#include "script/unseen/library_names.h"

namespace bankscope::script {
namespace {

/// This bounds the time of all searches together. Past it, any code is taken to access shared memory.
constexpr std::size_t mostTokensRead = 10'000'000;

/// A parameter without a name, as in `A&&...`, cannot be changed.
bool isNamedMutableReference(std::span<const Token> parameter) {
  const auto isReference = [](const Token& token) { return token.is("&") || token.is("&&"); };
  const auto reference = std::ranges::find_if(parameter, isReference);
  const bool isConstant = contains(parameter, "const") && !contains(parameter, "*");
  return !isConstant && std::any_of(reference, parameter.end(), std::mem_fn(&Token::isIdentifier));
}

}  // namespace

void TextSearch::index() {
  if (std::exchange(isIndexed_, true)) return;
  for (const Function& function : program_.functions) {
    if (function.body != nullptr && !function.isKernel) definitions_[function.name].push_back(function.body->span);
  }
  // Constructors and operators are never named where they are called, so a struct's name stands for all its functions.
  std::unordered_map<const FrameDescriptor*, std::string_view> owners;
  for (const Record& record : program_.records) owners[record.scope->descriptor] = record.name;
  for (const Function& function : program_.functions) {
    const auto owner = owners.find(function.descriptor().outer);
    if (function.body != nullptr && owner != owners.end()) definitions_[owner->second].push_back(function.body->span);
  }
  for (const Symbol& symbol : program_.symbols) {
    if (symbol.definition != nullptr) definitions_[symbol.name].push_back(symbol.definition->span);
    if (symbol.variable == nullptr || !symbol.lazy) continue;
    if (symbol.variable->shared) sharedNames_.insert(symbol.name);
    if (symbol.variable->initializer != nullptr)
      definitions_[symbol.name].push_back(symbol.variable->initializer->span);
  }
  for (const Stmt* stmt : program_.skipped) indexSkipped(*stmt);
}

/// A skipped statement defines the structs that it names, and each function whose parameters are followed by a body.
void TextSearch::indexSkipped(const Stmt& stmt) {
  if (contains(stream_.in(stmt.span), "__global__")) return;
  const std::vector<Token>& tokens = stream_.tokens;
  for (std::uint32_t at = stmt.span.begin; at + 1 < stmt.span.end; ++at) {
    if (!tokens[at].isIdentifier()) continue;
    const bool isStruct = at > stmt.span.begin && (tokens[at - 1].is("struct") || tokens[at - 1].is("class")) &&
                          WordList{"{ : < final"}.has(tokens[at + 1].text);
    const std::uint32_t after = std::min(stream_.closerOf(at + 1) + 1, stmt.span.end);
    const bool isFunction =
        tokens[at + 1].is("(") && WordList{"{ const noexcept -> requires :"}.has(tokens[after].text);
    if (!isStruct && !isFunction) continue;
    if (isFunction && after > at + 2 && !tokens[after + 1].is("}")) {
      lostOnesChange_[tokens[at].text] |=
          std::ranges::any_of(splitAtCommas(stream_.in({at + 2, after - 1})), isNamedMutableReference);
    } else if (isFunction) {
      lostOnesChange_.try_emplace(tokens[at].text, false);
    }
    std::vector<TokenSpan>& spans = definitions_[tokens[at].text];
    if (spans.empty() || spans.back().begin != stmt.span.begin) spans.push_back(stmt.span);
  }
}

OwnEffects TextSearch::search(std::vector<TokenSpan> open) {
  OwnEffects effects;
  std::unordered_set<std::string_view> followed;
  std::unordered_set<std::uint32_t> read;
  while (!open.empty() && !effects.accessesShared) {
    const TokenSpan span = open.back();
    open.pop_back();
    if (!read.insert(span.begin).second) continue;
    tokensRead_ += span.end - span.begin;
    if (tokensRead_ > mostTokensRead) return {.accessesShared = true};
    for (const Token& token : stream_.in(span)) {
      const bool isPtx = token.kind == TokenKind::String;
      if (isPtx) effects.accessesShared |= token.text.find(".shared") != std::string_view::npos;
      if (isPtx) effects.synchronises |= token.text.find("bar") != std::string_view::npos;
      if (!token.isIdentifier() || !followed.insert(token.text).second) continue;
      effects.accessesShared |=
          token.is("__shared__") || sharedNames_.contains(token.text) || hasOwnSharedMemory(token.text);
      effects.synchronises |= suggestsBarrier(token.text);
      if (const auto found = definitions_.find(token.text); found != definitions_.end())
        open.insert(open.end(), found->second.begin(), found->second.end());
    }
  }
  return effects;
}

OwnEffects TextSearch::effectsOf(TokenSpan code) {
  index();
  const auto [entry, isNew] = effectsBySpan_.try_emplace({code.begin, code.end});
  if (isNew) entry->second = search({code});
  return entry->second;
}

bool TextSearch::lostOnesTakeValues(std::string_view name) {
  index();
  const auto found = lostOnesChange_.find(name);
  return found != lostOnesChange_.end() && !found->second;
}

bool TextSearch::hasFence() {
  if (!hasFence_) hasFence_ = std::ranges::any_of(stream_.tokens, suggestsFence, &Token::text);
  return *hasFence_;
}

OwnEffects TextSearch::effectsOfCalling(std::string_view name) {
  index();
  const auto found = definitions_.find(name);
  if (found == definitions_.end()) return {};
  const auto [entry, isNew] = effectsByName_.try_emplace(name);
  if (isNew) entry->second = search(found->second);
  return entry->second;
}

}  // namespace bankscope::script
