#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "script/preprocess/token_stream.h"
#include "script/run_limits.h"
#include "script/scoped.h"

namespace bankscope::script {

/// Thrown when a statement cannot be parsed. The parser catches it, skips that statement and goes on.
class ParseFailure : public Fatal {
 public:
  using Fatal::Fatal;
};

/// The token's text for a message: in quotes, and cut short if it is long.
std::string quoted(const Token& token);

/// The parser's position in one piece of a token stream.
class Cursor {
 public:
  Cursor(const TokenStream& stream, TokenSpan piece) : stream_(&stream), at_(piece.begin), end_(piece.end) {}

  std::uint32_t at() const { return at_; }
  void moveTo(std::uint32_t index) { at_ = std::min(index, end_); }
  bool atEnd() const { return at_ == end_; }
  /// Any index past the piece gives its `End` token, so looking ahead is always safe.
  const Token& token(std::uint32_t index) const { return stream_->tokens[std::min(index, end_)]; }
  const Token& peek(std::uint32_t ahead = 0) const { return token(at_ + ahead); }
  bool sees(std::string_view spelling, std::uint32_t ahead = 0) const { return peek(ahead).is(spelling); }
  /// Whether the next tokens are the `[[` of an attribute.
  bool seesAttribute() const { return sees("[") && sees("[", 1); }
  TokenSpan since(std::uint32_t begin) const { return {begin, at_}; }

  const Token& take();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);

  /// The index after the bracket that closes the one at `open`, or the piece's end if none does.
  std::uint32_t afterBrackets(std::uint32_t open) const;
  void skipBrackets() { at_ = afterBrackets(at_); }
  /// The index after the `>` that closes the `<` at `open`, if the tokens between them can be template arguments.
  /// Unless the caller is `certain` of that, an `&&`, `||`, `?` or `=` shows a comparison, as in `a < b && c > d`.
  std::optional<std::uint32_t> afterAngles(std::uint32_t open, bool certain) const;
  /// Moves past the statement that starts at `begin`. The cursor must be where that statement failed to parse.
  void skipStatement(std::uint32_t begin);

  /// Throws the syntax error "expected WHAT" at the current token.
  [[noreturn]] void failExpecting(std::string_view what) const;
  [[noreturn]] void fail(const std::string& message) const;
  /// Throws for valid C++ that we do not analyse.
  [[noreturn]] void refuse(std::string_view construct) const;

 private:
  bool endsStatement(std::uint32_t index) const;
  std::optional<std::uint32_t> endOfBodyAfter(std::uint32_t index) const;

  const TokenStream* stream_;
  std::uint32_t at_;
  std::uint32_t end_;
};

}  // namespace bankscope::script
