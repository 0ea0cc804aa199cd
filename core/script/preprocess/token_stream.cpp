#include "script/preprocess/token_stream.h"

#include <algorithm>

#include <fmt/format.h>

#include "script/lex/lexer.h"

namespace bankscope::script {

TokenSpan TokenStream::append(std::span<const Token> piece) {
  const auto begin = static_cast<std::uint32_t>(tokens.size());
  SourceRange end = piece.empty() ? SourceRange{} : rangeOf(piece.back());
  end.begin = end.end;
  for (Token token : piece) {
    token.spellAsOperator();
    if (token.is(">>")) {
      token.text = ">";
      tokens.push_back(token);
      tokens.back().joinsNext = true;
      token.spaceBefore = false;
    }
    tokens.push_back(token);
  }
  tokens.push_back({.range = end});
  const auto last = static_cast<std::uint32_t>(tokens.size() - 1);
  std::vector<std::uint32_t> open;
  for (std::uint32_t at = begin; at <= last; ++at) {
    closers_.push_back(tokens[at].opens() ? last : at);
    if (tokens[at].opens()) open.push_back(at);
    if (!tokens[at].closes() || open.empty()) continue;
    closers_[open.back()] = at;
    open.pop_back();
  }
  return {begin, last};
}

std::uint32_t TokenStream::addExpansion(SourceRange invocation) {
  invocations_.push_back(invocation);
  return static_cast<std::uint32_t>(invocations_.size());
}

SourceRange TokenStream::rangeOf(std::span<const Token> run) const {
  SourceRange whole = rangeOf(run.front());
  for (const Token& token : run) {
    const SourceRange range = rangeOf(token);
    if (range.file != whole.file) continue;
    whole.begin = std::min(whole.begin, range.begin);
    whole.end = std::max(whole.end, range.end);
  }
  return whole;
}

SourceRange TokenStream::rangeOf(TokenSpan span) const {
  return span.empty() ? rangeOf(tokens[span.begin]) : rangeOf(in(span));
}

std::string TokenStream::textOf(TokenSpan span) const {
  constexpr std::size_t longest = 400;
  // More is scanned than is kept, since comments and indentation are dropped.
  constexpr std::size_t mostScanned = 16 * longest;
  const SourceRange range = rangeOf(span);
  std::string text = range.file < files.size()
                         ? spell(tokenize(textIn(files[range.file].text, range).substr(0, mostScanned)))
                         : spell(in(span));
  return text.size() > longest ? fmt::format("{:.{}}...", text, longest) : text;
}

std::string spell(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    const bool continuesBracket = token.startsLine && (text.ends_with('(') || text.ends_with('['));
    if (token.spaceBefore && !text.empty() && !continuesBracket) text += ' ';
    text += token.text;
  }
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text;
}

std::vector<std::span<const Token>> splitAtCommas(std::span<const Token> tokens) {
  std::vector<std::span<const Token>> pieces;
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    depth += static_cast<int>(tokens[at].opens()) - static_cast<int>(tokens[at].closes());
    if (depth == 0 && tokens[at].is(",")) {
      pieces.push_back(tokens.subspan(begin, at - begin));
      begin = at + 1;
    }
  }
  if (!tokens.empty()) pieces.push_back(tokens.subspan(begin));
  return pieces;
}

}  // namespace bankscope::script
