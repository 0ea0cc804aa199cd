#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "script/lex/token.h"

namespace bankscope::script {

/// Tokens `begin` up to `end` of a stream.
struct TokenSpan {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  static TokenSpan of(std::uint32_t token) { return {token, token + 1}; }

  bool empty() const { return begin >= end; }
  bool holds(std::uint32_t token) const { return token >= begin && token < end; }
};

/// The expanded script, and after it other pieces to parse, such as settings. Each piece ends in an `End`.
class TokenStream {
 public:
  /// Deques, because tokens point into their texts.
  std::deque<SourceFile> files;
  std::vector<Token> tokens;

  std::span<const Token> in(TokenSpan span) const {
    return std::span(tokens).subspan(span.begin, span.end - span.begin);
  }

  /// The index of the bracket that closes the one at `open`, or else of its piece's end. Any other token is its own.
  std::uint32_t closerOf(std::uint32_t open) const { return closers_[open]; }

  /// Adds a piece. The span leaves out its `End`.
  TokenSpan append(std::span<const Token> piece);
  /// Keeps a text for as long as the tokens.
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }
  /// A number for `Token::expansion`.
  std::uint32_t addExpansion(SourceRange invocation);

  /// Where the user wrote it: for a token of a macro's body, the macro's invocation.
  SourceRange rangeOf(const Token& token) const {
    return token.expansion == 0 ? token.range : invocations_[token.expansion - 1];
  }
  SourceRange rangeOf(std::span<const Token> run) const;
  SourceRange rangeOf(TokenSpan span) const;

  /// What the user wrote there: on one line, without comments, in ASCII, and cut short if it is very long.
  std::string textOf(TokenSpan span) const;

 private:
  std::deque<std::string> texts_;
  std::vector<SourceRange> invocations_;
  std::vector<std::uint32_t> closers_;
};

/// The tokens on one line, with a space wherever they had any.
std::string spell(std::span<const Token> tokens);

/// The pieces between commas that stand outside all brackets. None if there are no tokens.
std::vector<std::span<const Token>> splitAtCommas(std::span<const Token> tokens);

}  // namespace bankscope::script
