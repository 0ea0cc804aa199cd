#include "script/syntax/cursor.h"

#include <fmt/format.h>

#include "script/lex/word_list.h"
#include "script/syntax/typos.h"

namespace bankscope::script {
namespace {

/// These bound, in tokens, the search for the `>` that closes a `<`. Without them a long chain of comparisons would
/// take quadratic time.
constexpr std::uint32_t longestTemplateList = 2000;
constexpr std::uint32_t longestAmbiguousList = 200;

bool startsDeviceCode(const Token& token) {
  return token.is("__global__") || token.is("__device__") || token.is("__shared__") || token.is("template");
}

}  // namespace

std::string quoted(const Token& token) { return fmt::format("'{:.40}'", spell({&token, 1})); }

const Token& Cursor::take() {
  const Token& taken = peek();
  moveTo(at_ + 1);
  return taken;
}

bool Cursor::accept(std::string_view spelling) {
  if (!sees(spelling)) return false;
  ++at_;
  return true;
}

void Cursor::expect(std::string_view spelling) {
  if (!accept(spelling)) failExpecting(fmt::format("'{}'", spelling));
}

std::uint32_t Cursor::afterBrackets(std::uint32_t open) const {
  return std::min(stream_->closerOf(std::min(open, end_)) + 1, end_);
}

std::optional<std::uint32_t> Cursor::afterAngles(std::uint32_t open, bool certain) const {
  const std::uint32_t farthest = std::min(end_, open + (certain ? longestTemplateList : longestAmbiguousList));
  int angles = 0;
  int brackets = 0;
  for (std::uint32_t index = open; index < farthest; ++index) {
    const Token& each = token(index);
    brackets += static_cast<int>(each.opens()) - static_cast<int>(each.closes());
    if (brackets < 0 || each.is(";")) break;
    if (brackets > 0) continue;
    if (!certain && (each.is("&&") || each.is("||") || each.is("?") || each.is("="))) break;
    if (each.is("<") && (index == open || token(index - 1).isIdentifier())) ++angles;
    if (each.is(">") && --angles == 0) return index + 1;
  }
  return std::nullopt;
}

/// Whether the `}` at `index`, which closes the statement's last open brace, also ends it. A `catch` may follow, for
/// example.
bool Cursor::endsStatement(std::uint32_t index) const {
  const Token& next = token(index + 1);
  const bool goesOn = next.is("catch") || (next.kind == TokenKind::Punctuator && !next.startsLine && !next.is("}"));
  return !goesOn;
}

/// If a keyword such as `if` stands at `index` and its body has braces, this is the index of the closing one.
std::optional<std::uint32_t> Cursor::endOfBodyAfter(std::uint32_t index) const {
  if (!WordList{"if constexpr else for while switch catch"}.has(token(index).text)) return std::nullopt;
  const std::uint32_t body = token(index + 1).is("(") ? afterBrackets(index + 1) : index + 1;
  return token(body).is("{") ? std::optional(afterBrackets(body) - 1) : std::nullopt;
}

void Cursor::skipStatement(std::uint32_t begin) {
  const std::uint32_t failure = at_;
  bool hasHeader = false;
  // An `else` belongs to this statement only if its `if` does.
  int openIfs = 0;
  int braces = 0;
  int others = 0;
  // The `}` after a header such as `switch (...)` ends the statement, whatever the next one starts with.
  std::optional<std::uint32_t> bodyEnd;
  for (at_ = begin; at_ < end_; ++at_) {
    const Token& each = peek();
    const bool outermost = braces == 0 && at_ > begin;
    if (outermost && (each.is("}") || (at_ >= failure && others == 0 && startsDeviceCode(each)))) return;
    braces = std::max(0, braces + static_cast<int>(each.is("{")) - static_cast<int>(each.is("}")));
    others += static_cast<int>(each.is("(") || each.is("[")) - static_cast<int>(each.is(")") || each.is("]"));
    if (braces > 0) continue;
    hasHeader |= each.is("for") || each.is("if") || each.is("switch");
    bodyEnd = std::max(bodyEnd, endOfBodyAfter(at_));
    openIfs += static_cast<int>(each.is("if")) - static_cast<int>(each.is("else"));
    if (at_ < failure || (openIfs > 0 && sees("else", 1))) continue;
    if (bodyEnd == at_ && !sees("catch", 1)) break;
    if ((each.is(";") && (others <= 0 || !hasHeader)) || (each.is("}") && others <= 0 && endsStatement(at_))) break;
  }
  moveTo(at_ + 1);
}

void Cursor::failExpecting(std::string_view what) const {
  if (peek().kind == TokenKind::Stray) fail(complaintAbout(peek()));
  const bool missing = atEnd() || (peek().startsLine && what.starts_with("'"));
  if (!missing || at_ == 0 || token(at_ - 1).kind == TokenKind::End) {
    fail(atEnd() ? fmt::format("expected {}", what) : fmt::format("expected {}, not {}", what, quoted(peek())));
  }
  const Token& last = token(at_ - 1);
  throw ParseFailure(DiagnosticCode::Syntax, fmt::format("expected {} after {}", what, quoted(last)),
                     stream_->rangeOf(last));
}

void Cursor::fail(const std::string& message) const {
  throw ParseFailure(DiagnosticCode::Syntax, message, stream_->rangeOf(peek()));
}

void Cursor::refuse(std::string_view construct) const {
  throw ParseFailure(DiagnosticCode::Unsupported, std::string(construct), stream_->rangeOf(peek()));
}

}  // namespace bankscope::script
