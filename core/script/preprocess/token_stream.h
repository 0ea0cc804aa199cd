#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "script/lex/token.h"

namespace bankscope::script {

/// The tokens of a stream from index `begin` up to, but not including, `end`.
struct TokenSpan {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  static TokenSpan of(std::uint32_t token) { return {token, token + 1}; }

  bool empty() const { return begin >= end; }
  bool holds(std::uint32_t token) const { return token >= begin && token < end; }
};

/// Holds all tokens after preprocessing. The script is the first piece, and others follow it, such as the arguments of
/// each setting. Each piece ends in an `End` token.
class TokenStream {
 public:
  /// This is a deque because tokens point into the files' texts, which must not move.
  std::deque<SourceFile> files;
  std::vector<Token> tokens;

  std::span<const Token> in(TokenSpan span) const {
    return std::span(tokens).subspan(span.begin, span.end - span.begin);
  }

  /// The index of the bracket that closes the one at `open`, or of the piece's end if none does. For a token that is
  /// not an opening bracket, its own index.
  std::uint32_t closerOf(std::uint32_t open) const { return closers_[open]; }

  /// Adds a piece, and returns its span without the `End` token.
  TokenSpan append(std::span<const Token> piece);
  /// Stores a text for as long as the stream lives, so that tokens can point into it.
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }
  /// Notes where a macro was invoked, and returns a number for `Token::expansion`.
  std::uint32_t addExpansion(SourceRange invocation);

  /// Where the user sees the token. For a token from a macro's body, that is the macro's invocation.
  SourceRange rangeOf(const Token& token) const {
    return token.expansion == 0 ? token.range : invocations_[token.expansion - 1];
  }
  SourceRange rangeOf(std::span<const Token> run) const;
  SourceRange rangeOf(TokenSpan span) const;

  /// The source text of a span, fit for a message: on one line, without comments, in ASCII, and cut short if it is very
  /// long.
  std::string textOf(TokenSpan span) const;

 private:
  std::deque<std::string> texts_;
  std::vector<SourceRange> invocations_;
  std::vector<std::uint32_t> closers_;
};

/// Joins the tokens into one line, with a space wherever they had white space.
std::string spell(std::span<const Token> tokens);

/// Splits tokens at the commas that stand outside all brackets. No tokens give no pieces.
std::vector<std::span<const Token>> splitAtCommas(std::span<const Token> tokens);

}  // namespace bankscope::script
