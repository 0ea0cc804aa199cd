#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "trace/source.h"

namespace bankscope::script {

enum class TokenKind : std::uint8_t {
  /// Keywords too.
  Identifier,
  Number,
  Character,
  String,
  Punctuator,
  /// The `// bankscope:` that opens a line of settings.
  SettingsComment,
  /// What C++ has no use for: a typographic minus, a quote or comment that is never closed.
  Stray,
  End,
};

/// The file of tokens that come from a flag.
inline constexpr std::uint32_t flagFile = 0xFFFFFFFF;
/// The file of tokens that Bankscope supplies itself.
inline constexpr std::uint32_t builtinFile = 0xFFFFFFFE;

/// A range as a trace may hold it: what stands in no file is put at the script's start.
inline SourceRange inFiles(SourceRange range) { return range.file >= builtinFile ? SourceRange{} : range; }

/// The location of a diagnostic at that range. A flag stands in no file.
inline Location locationOf(SourceRange range) {
  return range.file == flagFile ? Location{} : Location::of(inFiles(range));
}

struct Token {
  std::string_view text;
  /// Where it is spelled.
  SourceRange range;
  /// The macro expansion whose body it comes from; 0 if it stands in a file.
  std::uint32_t expansion = 0;
  TokenKind kind = TokenKind::End;
  /// The first of its line, where continued lines count as one. So a directive ends before the next such token.
  bool startsLine = false;
  bool spaceBefore = false;
  /// A macro's name met inside that macro, which never expands again.
  bool painted = false;
  /// The first half of a `>>`, which is split for the parser since it may close two template lists.
  bool joinsNext = false;
  /// The widest alignment that `#pragma pack` allows where it stands; 0 for any.
  std::uint8_t packing = 0;

  bool is(std::string_view spelling) const { return text == spelling; }
  bool isIdentifier() const { return kind == TokenKind::Identifier; }
  bool opens() const { return is("(") || is("[") || is("{"); }
  bool closes() const { return is(")") || is("]") || is("}"); }
  bool startsDirective() const { return kind == TokenKind::SettingsComment || (startsLine && is("#")); }
  /// Three dots, or the one character that a web page makes of them.
  bool isEllipsis() const { return is("...") || is("\u2026"); }
};

inline bool contains(std::span<const Token> tokens, std::string_view spelling) {
  return std::ranges::find(tokens, spelling, &Token::text) != tokens.end();
}

}  // namespace bankscope::script
