#include "script/preprocess/macros.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/pausing.h"
#include "script/lex/lexer.h"
#include "script/preprocess/predefined.h"
#include "trace/numbers.h"

namespace bankscope::script {
namespace {

std::optional<std::size_t> parameterIndex(const Macro& macro, const Token& token) {
  if (!macro.parameters || !token.isIdentifier()) return std::nullopt;
  const auto found = std::ranges::find(*macro.parameters, token.text);
  if (found == macro.parameters->end()) return std::nullopt;
  return found - macro.parameters->begin();
}

}  // namespace

std::optional<Macro> macroDefinedBy(std::span<const Token> definition) {
  if (definition.empty() || !definition.front().isIdentifier()) return std::nullopt;
  Macro macro{.name = definition.front()};
  std::size_t at = 1;
  if (at < definition.size() && definition[at].is("(") && !definition[at].spaceBefore) {
    macro.parameters.emplace();
    for (++at; at < definition.size() && !definition[at].is(")"); ++at) {
      if (definition[at].isIdentifier()) macro.parameters->push_back(definition[at].text);
      if (!definition[at].is("...")) continue;
      macro.variadic = true;
      if (!definition[at - 1].isIdentifier()) macro.parameters->emplace_back("__VA_ARGS__");
    }
    if (at++ == definition.size()) return std::nullopt;
  }
  macro.body.assign(definition.begin() + static_cast<std::ptrdiff_t>(at), definition.end());
  return macro;
}

std::vector<Macro> macrosDefinedBy(std::span<const Token> lines) {
  std::vector<Macro> macros;
  while (!lines.empty()) macros.push_back(*macroDefinedBy(takeLine(lines)));
  return macros;
}

std::string adviceToDefine(std::string_view name) { return fmt::format("give it a value with #define {} ...", name); }

/// The tokens still to be scanned: the replacements under way, innermost first, and then the rest of the text.
class Macros::Input {
 public:
  explicit Input(std::span<const Token> text) : text_(text) {}
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() {
    for (const Replacement& replacement : replacements_) replacement.macro->expanding = false;
  }

  const Token* peek() {
    while (!replacements_.empty()) {
      const Replacement& top = replacements_.back();
      if (top.next < top.tokens.size()) return &top.tokens[top.next];
      top.macro->expanding = false;
      replacements_.pop_back();
    }
    return text_.empty() ? nullptr : text_.data();
  }

  /// Call this only after `peek` has found a token.
  Token take() {
    if (!replacements_.empty()) return replacements_.back().tokens[replacements_.back().next++];
    const Token token = text_.front();
    text_ = text_.subspan(1);
    return token;
  }

  void push(Macro& macro, std::vector<Token> tokens) {
    macro.expanding = true;
    replacements_.push_back({&macro, std::move(tokens)});
  }

  /// Takes a macro's arguments with their brackets. Returns the closing bracket, or none if there is none.
  std::optional<Token> takeArguments(const Macro& macro, Arguments& arguments) {
    take();
    arguments.emplace_back();
    for (int depth = 0; peek() != nullptr;) {
      const Token token = take();
      if (token.is(")") && depth-- == 0) return token;
      if (token.is("(")) ++depth;
      const bool inRest = macro.variadic && arguments.size() == macro.parameters->size();
      if (token.is(",") && depth == 0 && !inRest) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(token);
      }
    }
    return std::nullopt;
  }

 private:
  struct Replacement {
    Macro* macro;
    std::vector<Token> tokens;
    std::size_t next = 0;
  };

  std::span<const Token> text_;
  std::vector<Replacement> replacements_;
};

Macro* Macros::find(std::string_view name) {
  askedForArch_ |= dependsOnArch(name);
  auto found = table_.find(name);
  if (found == table_.end()) {
    const Macro* predefined = predefinedMacro(name);
    if (predefined == nullptr) return nullptr;
    found = table_.emplace(predefined->name.text, *predefined).first;
  }
  return found->second ? &*found->second : nullptr;
}

void Macros::define(Macro macro) {
  const std::string_view name = macro.name.text;
  std::optional<Macro>& entry = table_[name];
  if (!entry || !entry->fromFlag || macro.fromFlag) entry = std::move(macro);
}

void Macros::undefine(std::string_view name) {
  if (const Macro* old = find(name); old != nullptr && !old->fromFlag) table_[name].reset();
}

void Macros::push(std::string_view name) {
  const Macro* macro = find(name);
  if (macro != nullptr) charge(macro->body.size(), macro->name);
  pushed_[name].push_back(macro != nullptr ? std::optional(*macro) : std::nullopt);
}

void Macros::pop(std::string_view name) {
  std::vector<std::optional<Macro>>& pushed = pushed_[name];
  if (pushed.empty()) return;
  table_.insert_or_assign(name, std::move(pushed.back()));
  pushed.pop_back();
}

void Macros::charge(std::size_t tokens, const Token& cause) {
  if (tokens > allowance) {
    throw Fatal(DiagnosticCode::Limit,
                fmt::format("the script comes to more than {} tokens with its includes and macros", limits::tokens),
                stream_.rangeOf(cause));
  }
  allowance -= tokens;
}

void Macros::expand(std::span<const Token> input, std::vector<Token>& output, bool inCondition) {
  const Scoped deeper(depth_, depth_ + 1);
  if (depth_ > limits::nesting && !input.empty()) {
    throw Fatal(DiagnosticCode::Limit, fmt::format("macro arguments nest more than {} deep", limits::nesting),
                stream_.rangeOf(input.front()));
  }
  for (Input rest(input); rest.peek() != nullptr;) {
    mayPauseInTightLoop();
    Token token = rest.take();
    if (!token.isIdentifier() || token.painted || !expandOne(token, rest, inCondition)) output.push_back(token);
  }
}

bool Macros::expandOne(Token& name, Input& input, bool inCondition) {
  Macro* macro = find(name.text);
  if (macro == nullptr || (macro->onlyInConditions && !inCondition)) return false;
  name.painted = macro->expanding;
  if (name.painted) return false;

  Arguments arguments;
  SourceRange invocation = stream_.rangeOf(name);
  if (macro->parameters) {
    if (const Token* next = input.peek(); next == nullptr || !next->is("(")) return false;
    const std::optional<Token> close = input.takeArguments(*macro, arguments);
    if (!close)
      throw Fatal(DiagnosticCode::Syntax, fmt::format("expected ')' to end this call of '{}'", name.text), invocation);
    invocation = stream_.rangeOf(std::array{name, *close});
    const std::size_t wanted = macro->parameters->size();
    if (wanted == 0 && arguments.size() == 1 && arguments.front().empty()) arguments.clear();
    if (macro->variadic && arguments.size() + 1 == wanted) arguments.emplace_back();
    if (arguments.size() != wanted) {
      throw Fatal(
          DiagnosticCode::Syntax,
          fmt::format("the macro '{}' takes {}, not {}", name.text, counted(wanted, "argument"), arguments.size()),
          invocation);
    }
    for (const auto& argument : arguments) charge(argument.size(), name);
  }
  const bool isHip =
      macro->name.range.file == builtinFile && (name.text.starts_with("hip") || name.text.starts_with("HIP"));
  if (isHip && !firstOfHip_) firstOfHip_ = name;
  std::vector<Token> replacement = substitute(*macro, arguments, invocation, inCondition);
  if (!replacement.empty()) replacement.front().spaceBefore = name.spaceBefore;
  input.push(*macro, std::move(replacement));
  return true;
}

std::size_t Macros::lineOf(SourceRange range) {
  if (range.file >= stream_.files.size()) return 1;
  std::vector<std::uint32_t>& starts = lineStarts_[range.file];
  const std::string_view text = stream_.files[range.file].text;
  if (starts.empty()) {
    for (std::uint32_t at = 0; at < text.size(); at = nextLineAt(text, at)) starts.push_back(at);
  }
  return std::ranges::upper_bound(starts, range.begin) - starts.begin();
}

/// The macro's body for this one call. That differs from its text for `__LINE__`, `__COUNTER__` and `__VA_OPT__`.
std::vector<Token> Macros::bodyFor(const Macro& macro, const Arguments& arguments, SourceRange invocation) {
  if (macro.name.range.file == builtinFile && (macro.name.is("__LINE__") || macro.name.is("__COUNTER__"))) {
    const std::size_t number = macro.name.is("__LINE__") ? lineOf(invocation) : counter_++;
    return tokenize(stream_.keep(std::to_string(number)), builtinFile);
  }
  if (!macro.variadic) return macro.body;
  std::vector<Token> body;
  // How many brackets of a `__VA_OPT__` are open.
  int depth = 0;
  for (std::size_t at = 0; at < macro.body.size(); ++at) {
    const Token& token = macro.body[at];
    if (depth == 0 && token.is("__VA_OPT__")) {
      depth = 1;
      ++at;
    } else if (depth == 0) {
      body.push_back(token);
    } else {
      depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
      if (depth > 0 && !arguments.back().empty()) body.push_back(token);
    }
  }
  charge(macro.body.size() - body.size(), macro.name);
  return body;
}

std::vector<Token> Macros::substitute(const Macro& macro, const Arguments& arguments, SourceRange invocation,
                                      bool inCondition) {
  const std::uint32_t expansion = stream_.addExpansion(invocation);
  const std::vector<Token> body = bodyFor(macro, arguments, invocation);
  std::vector<Token> output;
  // Whether the left operand of a `##` expanded to nothing, so that there is nothing to paste onto.
  bool leftIsEmpty = true;
  for (std::size_t at = 0; at < body.size(); ++at) {
    const bool pasted = body[at].is("##") && at + 1 < body.size();
    if (pasted) ++at;
    Token token = body[at];
    token.expansion = expansion;
    std::vector<Token> piece;
    if (const auto parameter = parameterIndex(macro, token)) {
      const bool raw = pasted || (at + 1 < body.size() && body[at + 1].is("##"));
      if (raw) {
        piece = arguments[*parameter];
      } else {
        expand(arguments[*parameter], piece, inCondition);
      }
    } else if (token.is("#") && at + 1 < body.size() && parameterIndex(macro, body[at + 1])) {
      token.text = stream_.keep('"' + spell(arguments[*parameterIndex(macro, body[++at])]) + '"');
      token.kind = TokenKind::String;
      charge(token.text.size(), token);
      piece = {token};
    } else {
      piece = {token};
    }
    charge(piece.size() + 1, token);
    if (pasted && !leftIsEmpty) {
      paste(output, piece, expansion);
    } else {
      output.insert(output.end(), piece.begin(), piece.end());
      leftIsEmpty = piece.empty();
    }
  }
  return output;
}

void Macros::paste(std::vector<Token>& output, std::span<const Token> right, std::uint32_t expansion) {
  if (output.empty()) return;
  Token& left = output.back();
  if (right.empty()) {
    // As in GCC, `, ## __VA_ARGS__` drops its comma if there are no arguments.
    if (left.is(",")) output.pop_back();
    return;
  }
  charge(left.text.size() + right.front().text.size(), left);
  const std::vector<Token> joined = tokenize(stream_.keep(fmt::format("{}{}", left.text, right.front().text)));
  if (joined.size() == 1) {
    left = {.text = joined.front().text, .range = left.range, .expansion = expansion, .kind = joined.front().kind};
    right = right.subspan(1);
  }
  output.insert(output.end(), right.begin(), right.end());
}

}  // namespace bankscope::script
