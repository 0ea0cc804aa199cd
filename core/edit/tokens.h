#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "script/lex/token.h"

namespace bankscope {

/// Tokens `begin` to `end` of a text.
struct Span {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  bool holds(int token) const { return token >= begin && token < end; }
  auto operator<=>(const Span&) const = default;
};

bool isAnyOf(const script::Token& token, std::initializer_list<std::string_view> spellings);

struct MacroDefinition {
  int name = 0;
  /// The bracket that opens its parameters, if it takes any.
  std::optional<int> parameters;
  Span body;
};

/// The tokens of a text before preprocessing, with its brackets paired and its directives found. Edits work from these
/// and not from a syntax tree, because they must also reach the bodies of macros and code that never ran.
class Tokens {
 public:
  static constexpr int none = -1;

  /// The text must outlive this object.
  explicit Tokens(std::string_view text);

  std::string_view text() const { return text_; }
  int size() const { return static_cast<int>(tokens_.size()); }
  Span all() const { return {0, size()}; }
  /// An index outside the text gives an empty token, so callers can look at neighbours without a check.
  const script::Token& operator[](int token) const;

  /// The first token that ends after this byte.
  int at(std::uint32_t offset) const;
  SourceRange rangeOf(Span span) const;
  std::string_view textOf(Span span) const { return textIn(text_, rangeOf(span)); }
  int lineOf(int token) const { return lineColumnAt(text_, (*this)[token].range.begin).line; }
  /// Finds every occurrence of the name in the span, or in the whole text.
  std::vector<int> find(std::string_view name, Span span) const;
  std::vector<int> find(std::string_view name) const { return find(name, all()); }
  /// The same for the whole text, without a copy. A `test` narrows them down, and must depend only on the tokens.
  using Test = bool (*)(const Tokens&, int token);
  std::span<const int> placesOf(std::string_view name, Test test = nullptr) const;

  /// The other bracket of a pair.
  int partnerOf(int bracket) const { return nestingOf(bracket).partner; }
  /// The opening bracket of the innermost pair around a token. Brackets inside a directive pair only with each other.
  int enclosing(int token) const { return nestingOf(token).enclosing; }
  /// The tokens between a pair of brackets. If the bracket is never closed, they run to the end of the text.
  Span inside(int opening) const;
  /// The tokens between a pair of brackets, split at their commas.
  std::vector<Span> itemsInside(int opening) const;
  /// Strips any brackets that enclose the whole span.
  Span withoutBrackets(Span span) const;
  /// The token after this one, or after its partner if it opens a bracket.
  int after(int token) const { return (*this)[token].opens() ? inside(token).end + 1 : token + 1; }

  /// The first token of the directive that a token stands in.
  int directiveOf(int token) const { return nestingOf(token).directive; }
  bool inDirective(int token) const { return directiveOf(token) != none; }
  const std::vector<MacroDefinition>& macros() const { return macros_; }

  /// The top-level statement or definition that holds a token. A namespace's braces do not count as nesting.
  Span outermostStatementOf(int token) const;

 private:
  struct Nesting {
    int partner = none;
    int enclosing = none;
    int directive = none;
  };

  Nesting nestingOf(int token) const { return all().holds(token) ? nesting_[token] : Nesting{}; }
  void nest(int token, std::vector<int>& open);
  void readDirective(Span directive);
  bool opensNamespace(int bracket) const;
  bool endsStatement(int token) const;

  std::string_view text_;
  std::vector<script::Token> tokens_;
  std::vector<Nesting> nesting_;
  std::vector<MacroDefinition> macros_;
  /// The places of each spelling that pass each test. They are found when they are first wanted.
  mutable std::map<Test, std::unordered_map<std::string_view, std::vector<int>>> places_;
};

}  // namespace bankscope
