#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "trace/source.h"

namespace bankscope::script {

enum class TokenKind : std::uint8_t {
  /// Keywords are identifiers too.
  Identifier,
  Number,
  Character,
  String,
  Punctuator,
  /// The `// bankscope:` that opens a line of settings.
  SettingsComment,
  /// Text that is not C++, such as a typographic minus, or a quote or comment that is never closed.
  Stray,
  End,
};

/// The file number of tokens that come from a command-line flag.
inline constexpr std::uint32_t flagFile = 0xFFFFFFFF;
/// The file number of tokens that Bankscope supplies itself: predefined macros and the prelude.
inline constexpr std::uint32_t builtinFile = 0xFFFFFFFE;

/// A trace may refer only to real files, so this moves a range from a flag or the prelude to the script's start.
inline SourceRange inFiles(SourceRange range) { return range.file >= builtinFile ? SourceRange{} : range; }

/// The location for a diagnostic at that range. If the range is in a flag, the location has no file.
inline Location locationOf(SourceRange range) {
  return range.file == flagFile ? Location{} : Location::of(inFiles(range));
}

struct Token {
  std::string_view text;
  /// Where its characters are. For a token from a macro's body, that is in the `#define`.
  SourceRange range;
  /// The number of the macro expansion that produced it, or 0 if it stands directly in a file.
  std::uint32_t expansion = 0;
  TokenKind kind = TokenKind::End;
  /// It is the first token of its line, where lines joined by a backslash count as one. A directive ends before the
  /// next such token.
  bool startsLine = false;
  bool spaceBefore = false;
  /// It is a macro's name that was met inside that macro's own expansion, so it must never be expanded.
  bool painted = false;
  /// It is the first half of a `>>`. That is split in two for the parser, since it may close two template argument
  /// lists.
  bool joinsNext = false;
  /// The largest alignment that `#pragma pack` allows at this token, or 0 if there is no limit.
  std::uint8_t packing = 0;

  /// Inlined, a comparison with a literal takes two or three instructions.
  [[gnu::always_inline]] bool is(std::string_view spelling) const {
    // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): the sizes are equal.
    return text.size() == spelling.size() &&
           std::char_traits<char>::compare(text.data(), spelling.data(), spelling.size()) == 0;
    // NOLINTEND(bugprone-suspicious-stringview-data-usage)
  }
  bool isIdentifier() const { return kind == TokenKind::Identifier; }
  bool opens() const { return is("(") || is("[") || is("{"); }
  bool closes() const { return is(")") || is("]") || is("}"); }
  bool startsDirective() const { return kind == TokenKind::SettingsComment || (startsLine && is("#")); }
  /// True for three dots, and for the single character that web pages turn them into.
  bool isEllipsis() const { return is("...") || is("\u2026"); }
  /// Turns a word such as `and` or `not_eq` into its operator. Call it only after expansion, since `##` may paste the
  /// word into a name.
  void spellAsOperator();
};

/// Takes the first line off `tokens`, of which there must be at least one.
std::span<const Token> takeLine(std::span<const Token>& tokens);

inline bool contains(std::span<const Token> tokens, std::string_view spelling) {
  return std::ranges::find(tokens, spelling, &Token::text) != tokens.end();
}

}  // namespace bankscope::script
