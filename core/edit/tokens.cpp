#include "edit/tokens.h"

#include <algorithm>

#include "script/lex/lexer.h"

namespace bankscope {

using script::Token;
using script::TokenKind;

bool isAnyOf(const Token& token, std::initializer_list<std::string_view> spellings) {
  return std::ranges::find(spellings, token.text) != spellings.end();
}

Tokens::Tokens(std::string_view text) : text_(text), tokens_(script::tokenize(text)), nesting_(tokens_.size()) {
  std::vector<int> open;
  for (int token = 0; token < size();) {
    const Token& first = tokens_[token];
    int end = token + 1;
    if (first.startsDirective()) {
      while (end < size() && !tokens_[end].startsLine) ++end;
      readDirective({token, end});
    } else {
      nest(token, open);
    }
    token = end;
  }
}

void Tokens::nest(int token, std::vector<int>& open) {
  if (tokens_[token].closes() && !open.empty()) {
    nesting_[token].partner = open.back();
    nesting_[open.back()].partner = token;
    open.pop_back();
  }
  if (!open.empty()) nesting_[token].enclosing = open.back();
  if (tokens_[token].opens()) open.push_back(token);
}

void Tokens::readDirective(Span directive) {
  std::vector<int> open;
  for (int token = directive.begin; token < directive.end; ++token) {
    nesting_[token].directive = directive.begin;
    nest(token, open);
  }
  const int name = directive.begin + 2;
  if (name >= directive.end || !tokens_[name - 1].is("define")) return;
  if (partnerOf(name + 1) > name && tokens_[name + 1].is("(") && !tokens_[name + 1].spaceBefore) {
    macros_.push_back({name, name + 1, {after(name + 1), directive.end}});
  } else {
    macros_.push_back({name, std::nullopt, {name + 1, directive.end}});
  }
}

const Token& Tokens::operator[](int token) const {
  static const Token outside;
  return all().holds(token) ? tokens_[token] : outside;
}

int Tokens::at(std::uint32_t offset) const {
  const auto token = std::ranges::partition_point(tokens_, [&](const Token& each) { return each.range.end <= offset; });
  return static_cast<int>(token - tokens_.begin());
}

SourceRange Tokens::rangeOf(Span span) const {
  const std::uint32_t end = (*this)[std::min(span.end, size()) - 1].range.end;
  return {0, span.size() > 0 ? (*this)[span.begin].range.begin : end, end};
}

std::vector<int> Tokens::find(std::string_view name, Span span) const {
  const std::span<const int> places = placesOf(name);
  return {std::ranges::lower_bound(places, span.begin),
          std::ranges::lower_bound(places, std::max(span.begin, span.end))};
}

std::span<const int> Tokens::placesOf(std::string_view name, Test test) const {
  if (places_.empty()) {
    for (int token = 0; token < size(); ++token) places_[nullptr][tokens_[token].text].push_back(token);
  }
  const auto all = places_[nullptr].find(name);
  if (all == places_[nullptr].end()) return {};
  const auto [passing, isNew] = places_[test].try_emplace(all->first);
  if (isNew)
    std::ranges::copy_if(all->second, std::back_inserter(passing->second),
                         [&](int token) { return test(*this, token); });
  return passing->second;
}

Span Tokens::inside(int opening) const {
  return {opening + 1, partnerOf(opening) > opening ? partnerOf(opening) : size()};
}

std::vector<Span> Tokens::itemsInside(int opening) const {
  const Span whole = inside(opening);
  std::vector<Span> items{whole};
  for (int token = whole.begin; token < whole.end; token = after(token)) {
    if (!tokens_[token].is(",")) continue;
    items.back().end = token;
    items.push_back({token + 1, whole.end});
  }
  return items;
}

Span Tokens::withoutBrackets(Span span) const {
  while ((*this)[span.begin].opens() && partnerOf(span.begin) == span.end - 1) span = inside(span.begin);
  return span;
}

bool Tokens::opensNamespace(int bracket) const {
  if (!(*this)[bracket].is("{")) return false;
  if ((*this)[bracket - 1].kind == TokenKind::String) return true;
  for (int token = bracket - 1; (*this)[token].isIdentifier() || (*this)[token].is("::"); --token) {
    if (tokens_[token].is("namespace")) return true;
  }
  return false;
}

bool Tokens::endsStatement(int token) const {
  const Token& next = (*this)[token + 1];
  if (inDirective(token) || next.is("else")) return false;
  if (tokens_[token].is(";")) return true;
  return tokens_[token].is("}") && !next.is(";") && !(*this)[partnerOf(token) - 1].is("do");
}

Span Tokens::outermostStatementOf(int token) const {
  int level = enclosing(token);
  while (level != none && !opensNamespace(level)) level = enclosing(level);
  const Span within = level == none ? all() : inside(level);
  int begin = within.begin;
  for (int next = begin; next < within.end;) {
    const bool directive = inDirective(next);
    const bool first = next == begin;
    next = directive ? next + 1 : std::min(after(next), within.end);
    if (!(directive && first) && !endsStatement(next - 1)) continue;
    if (next > token) return {begin, next};
    begin = next;
  }
  return {begin, within.end};
}

}  // namespace bankscope
