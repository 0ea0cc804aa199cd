#include "script/lex/lexer.h"

#include <algorithm>
#include <array>
#include <string>

#include "model/pausing.h"

namespace bankscope::script {
namespace {

using namespace std::string_view_literals;

constexpr std::array longPunctuators{"<<="sv, ">>="sv, "..."sv, "<<"sv, ">>"sv, "<="sv, ">="sv, "=="sv,
                                     "!="sv,  "&&"sv,  "||"sv,  "++"sv, "--"sv, "+="sv, "-="sv, "*="sv,
                                     "/="sv,  "%="sv,  "&="sv,  "|="sv, "^="sv, "->"sv, "::"sv, "##"sv};
constexpr std::string_view shortPunctuators = "+-*/%&|^~!<>=?:;,.()[]{}#";

/// Web pages put these in place of a space: no-break (in UTF-8 and as one legacy byte), en, em, thin, zero-width,
/// narrow no-break and ideographic spaces.
constexpr std::array wideSpaces{"\xC2\xA0"sv,     "\xA0"sv,         "\xE2\x80\x82"sv,
                                "\xE2\x80\x83"sv, "\xE2\x80\x89"sv, "\xE2\x80\x8B"sv,
                                "\xE2\x80\xAF"sv, "\xE3\x80\x80"sv, byteOrderMark};

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$'; }
bool isLineEnd(char c) { return c == '\n' || c == '\r'; }
bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

class Lexer {
 public:
  Lexer(std::string_view text, std::uint32_t file) : text_(text), file_(file) {}

  std::vector<Token> run() && {
    while (at_ < text_.size()) {
      if (skipSpace() || skipComment()) {
        spaceBefore_ = true;
      } else {
        const std::size_t begin = at_;
        const TokenKind kind = scanToken();
        emit(kind, begin);
        // The built-in texts are shorter than this, since static variables are made of them.
        if (tokens_.size() % 16384 == 0) mayPause();
      }
    }
    return std::move(tokens_);
  }

 private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  bool sees(std::string_view spelling) const { return text_.substr(at_).starts_with(spelling); }
  std::size_t afterBlanks(std::size_t from) const {
    while (from < text_.size() && isBlank(text_[from])) ++from;
    return from;
  }

  void emit(TokenKind kind, std::size_t begin) {
    tokens_.push_back({.text = text_.substr(begin, at_ - begin),
                       .range = {file_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at_)},
                       .kind = kind,
                       .startsLine = startsLine_,
                       .spaceBefore = spaceBefore_});
    startsLine_ = spaceBefore_ = false;
  }

  bool skipContinuation() {
    if (peek() != '\\') return false;
    const std::size_t end = afterBlanks(at_ + 1);
    if (end < text_.size() && !isLineEnd(text_[end])) return false;
    at_ = std::min(text_.size(), end + (text_.substr(end).starts_with("\r\n") ? 2 : 1));
    return true;
  }

  bool skipSpace() {
    if (isBlank(peek()) || isLineEnd(peek())) {
      startsLine_ |= isLineEnd(text_[at_++]);
      return true;
    }
    if (static_cast<unsigned char>(peek()) < 0x80) return skipContinuation();
    const auto* space = std::ranges::find_if(wideSpaces, [&](std::string_view each) { return sees(each); });
    if (space == wideSpaces.end()) return false;
    at_ += space->size();
    return true;
  }

  bool skipComment() {
    if (peek() != '/') return false;
    const std::size_t begin = at_;
    if (peek(1) == '*') {
      const std::size_t end = text_.find("*/", at_ + 2);
      at_ += 2;
      if (end == std::string_view::npos) emit(TokenKind::Stray, begin);
      at_ = end == std::string_view::npos ? text_.size() : end + 2;
      return true;
    }
    if (peek(1) != '/') return false;
    constexpr std::string_view mark = "bankscope:";
    at_ = afterBlanks(at_ + 2);
    if (sees(mark)) {
      at_ += mark.size();
      startsLine_ = true;
      emit(TokenKind::SettingsComment, begin);
      return true;
    }
    while (at_ < text_.size() && !isLineEnd(peek())) {
      if (!skipContinuation()) ++at_;
    }
    return true;
  }

  TokenKind scanToken() {
    const char first = peek();
    if (sees("R\"") && scanRawString()) return TokenKind::String;
    if (isLetter(first)) {
      while (isLetter(peek()) || isDigit(peek())) ++at_;
      return TokenKind::Identifier;
    }
    if (isDigit(first) || (first == '.' && isDigit(peek(1)))) return scanNumber();
    if (first == '"' || first == '\'') return scanQuoted();
    return scanPunctuator();
  }

  TokenKind scanPunctuator() {
    const char first = peek();
    if (shortPunctuators.find(first) == std::string_view::npos) {
      const std::size_t begin = at_++;
      while (at_ < begin + 4 && isTrailByte(peek())) ++at_;
      return TokenKind::Stray;
    }
    const auto* match =
        std::ranges::find_if(longPunctuators, [&](std::string_view each) { return each[0] == first && sees(each); });
    at_ += match == longPunctuators.end() ? 1 : match->size();
    return TokenKind::Punctuator;
  }

  TokenKind scanNumber() {
    for (++at_;; ++at_) {
      const char c = peek();
      const bool exponentSign = (c == '+' || c == '-') && "eEpP"sv.find(text_[at_ - 1]) != std::string_view::npos;
      const bool separator = c == '\'' && (isDigit(peek(1)) || isLetter(peek(1)));
      if (!isDigit(c) && !isLetter(c) && c != '.' && !exponentSign && !separator) return TokenKind::Number;
    }
  }

  TokenKind scanQuoted() {
    const std::size_t begin = at_;
    const char quote = text_[at_++];
    while (at_ < text_.size() && !isLineEnd(peek())) {
      if (skipContinuation()) continue;
      const char c = text_[at_++];
      if (c == quote) return quote == '"' ? TokenKind::String : TokenKind::Character;
      if (c == '\\') ++at_;
    }
    at_ = begin + 1;
    return TokenKind::Stray;
  }

  bool scanRawString() {
    constexpr std::size_t longestDelimiter = 16;
    const std::size_t length = text_.substr(at_ + 2, longestDelimiter + 1).find('(');
    if (length == std::string_view::npos) return false;
    const std::string closer = ")" + std::string(text_.substr(at_ + 2, length)) + "\"";
    const std::size_t end = text_.find(closer, at_ + 2);
    at_ = end == std::string_view::npos ? text_.size() : end + closer.size();
    return true;
  }

  std::string_view text_;
  std::uint32_t file_;
  std::size_t at_ = 0;
  bool startsLine_ = true;
  bool spaceBefore_ = false;
  std::vector<Token> tokens_;
};

}  // namespace

void Token::spellAsOperator() {
  using Entry = std::pair<std::string_view, std::string_view>;
  static constexpr auto words = std::to_array<Entry>({{"and", "&&"},
                                                      {"or", "||"},
                                                      {"not", "!"},
                                                      {"xor", "^"},
                                                      {"bitand", "&"},
                                                      {"bitor", "|"},
                                                      {"compl", "~"},
                                                      {"not_eq", "!="},
                                                      {"and_eq", "&="},
                                                      {"or_eq", "|="},
                                                      {"xor_eq", "^="}});
  const auto* found = isIdentifier() ? std::ranges::find(words, text, &Entry::first) : words.end();
  if (found == words.end()) return;
  text = found->second;
  kind = TokenKind::Punctuator;
}

std::span<const Token> takeLine(std::span<const Token>& tokens) {
  const auto end = std::ranges::find_if(tokens.subspan(1), &Token::startsLine);
  const std::span<const Token> line(tokens.begin(), end);
  tokens = {end, tokens.end()};
  return line;
}

std::vector<Token> tokenize(std::string_view text, std::uint32_t file) { return Lexer(text, file).run(); }

}  // namespace bankscope::script
