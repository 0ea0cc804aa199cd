#include "script/preprocess/condition.h"

#include "script/lex/literals.h"
#include "script/lex/operators.h"
#include "script/lex/word_list.h"
#include "script/values/scalar_ops.h"

namespace bankscope::script {
namespace {

/// GCC has these attributes and built-in functions, which are the ones that programs most often ask about.
constexpr WordList knownToCompiler{
    "aligned packed always_inline noinline unused maybe_unused nodiscard noreturn fallthrough deprecated may_alias "
    "visibility __builtin_expect __builtin_unreachable __builtin_assume_aligned __builtin_popcount __builtin_clz "
    "__builtin_ctz"};

/// These are macros in nvcc's headers, or count as defined, but the reader knows their meaning and leaves them as they
/// are.
constexpr WordList definedUnexpanded{
    "__host__ __device__ __global__ __shared__ __constant__ __managed__ __forceinline__ __launch_bounds__ __align__ "
    "__builtin_align__ __grid_constant__ __cluster_dims__ __maxnreg__ assert NAN __has_include*"};

Token answer(Token token, bool yes) {
  token.text = yes ? "1" : "0";
  token.kind = TokenKind::Number;
  return token;
}

void answerDefined(const Token& question, const Token& name, Macros& macros, std::vector<Token>& answered) {
  const bool isDefined =
      macros.find(name.text) != nullptr || definedUnexpanded.has(name.text) || asksCompiler(name.text);
  answered.push_back(isDefined ? answer(question, true) : question);
  if (!isDefined) answered.push_back(name);
}

/// Answers `defined`, `__has_include` and the like. That must happen before expansion, which would replace their
/// operands. A `defined` of a name that is no macro stays, without brackets, since the name may be supposed later.
std::vector<Token> withQuestionsAnswered(std::span<const Token> tokens, Macros& macros,
                                         const Condition::HeaderTest& exists) {
  std::vector<Token> answered;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    const bool bracketed = at + 3 < tokens.size() && tokens[at + 1].is("(");
    const auto header =
        bracketed && token.text.starts_with("__has_include") ? HeaderName::in(tokens.subspan(at + 2)) : std::nullopt;
    if (token.is("defined") && at + 1 < tokens.size()) {
      answerDefined(token, tokens[at + (bracketed ? 2 : 1)], macros, answered);
      at += bracketed ? 3 : 1;
    } else if (header) {
      answered.push_back(answer(token, exists(*header)));
      while (at + 1 < tokens.size() && !tokens[at].is(")")) ++at;
    } else if (bracketed && asksCompiler(token.text) && knownToCompiler.has(tokens[at + 2].text)) {
      answered.push_back(answer(token, true));
      at += 3;
    } else {
      answered.push_back(token);
    }
  }
  return answered;
}

class ConditionReader {
 public:
  ConditionReader(std::span<const Token> tokens, const SupposedMacros& supposed) : rest_(tokens), supposed_(supposed) {}

  std::optional<bool> read() {
    const Number value = conditional();
    if (malformed_ || !rest_.empty()) return std::nullopt;
    return value.bits != 0;
  }

 private:
  struct Number {
    std::uint64_t bits = 0;
    bool isSigned = true;
  };

  Token take() {
    malformed_ |= rest_.empty();
    if (malformed_) return {};
    const Token token = rest_.front();
    rest_ = rest_.subspan(1);
    return token;
  }
  bool accept(std::string_view spelling) {
    return !malformed_ && !rest_.empty() && rest_.front().is(spelling) && take().is(spelling);
  }

  // conditional = binary ("?" conditional ":" conditional)?
  Number conditional() {
    const Scoped deeper(depth_, depth_ + 1);
    const Number condition = binary(1);
    if (!accept("?")) return condition;
    const Number ifTrue = conditional();
    malformed_ |= !accept(":");
    const Number ifFalse = conditional();
    return condition.bits != 0 ? ifTrue : ifFalse;
  }

  // binary = unary (OPERATOR unary)*
  Number binary(int lowest) {
    Number left = unary();
    while (!malformed_ && !rest_.empty()) {
      const std::optional<Operator> op = binaryOperatorSpelled(rest_.front().text);
      if (!op || precedenceOf(*op) < lowest) break;
      take();
      const Number right = binary(precedenceOf(*op) + 1);
      const bool isSigned = left.isSigned && (right.isSigned || isShift(*op));
      left = {integerResult(*op, left.bits, right.bits, isSigned), isSigned || isComparison(*op)};
    }
    return left;
  }

  // unary = ("!" | "~" | "-" | "+") unary | "(" conditional ")" | NUMBER | CHARACTER | "defined" NAME
  //       | NAME ("(" ... ")")?
  Number unary() {
    const Scoped deeper(depth_, depth_ + 1);
    malformed_ |= depth_ > limits::nesting;
    const Token token = take();
    if (token.isIdentifier()) return name(token);
    if (token.kind == TokenKind::Character) return {static_cast<unsigned char>(unquoted(token.text)[0])};
    if (token.is("(")) {
      const Number inner = conditional();
      malformed_ |= !accept(")");
      return inner;
    }
    if (token.is("!")) return {static_cast<std::uint64_t>(unary().bits == 0)};
    if (token.is("+")) return unary();
    if (token.is("-") || token.is("~")) {
      const Number operand = unary();
      return {token.is("-") ? 0 - operand.bits : ~operand.bits, operand.isSigned};
    }
    const auto number = token.kind == TokenKind::Number ? numberSpelled(token.text) : std::nullopt;
    malformed_ |= !number || number->isReal;
    return number ? Number{number->integer, !number->isUnsigned} : Number{};
  }

  /// A name that is not a macro counts as 0, and so does a call of one.
  Number name(const Token& token) {
    if (token.is("defined")) return {static_cast<std::uint64_t>(supposed_.contains(take().text))};
    for (int depth = accept("(") ? 1 : 0; depth > 0 && !malformed_;) {
      const Token inner = take();
      depth += static_cast<int>(inner.is("(")) - static_cast<int>(inner.is(")"));
    }
    const auto found = supposed_.find(token.text);
    return {static_cast<std::uint64_t>(found != supposed_.end() ? found->second : token.is("true"))};
  }

  std::span<const Token> rest_;
  const SupposedMacros& supposed_;
  int depth_ = 0;
  bool malformed_ = false;
};

}  // namespace

bool asksCompiler(std::string_view name) {
  return name == "__has_builtin" || name == "__has_attribute" || name == "__has_cpp_attribute";
}

Condition::Condition(std::span<const Token> tokens, Macros& macros, const HeaderTest& exists) : macros_(macros) {
  std::vector<Token> expanded;
  macros.expand(withQuestionsAnswered(tokens, macros, exists), expanded, /*inCondition=*/true);
  tokens_ = withQuestionsAnswered(expanded, macros, exists);
  for (Token& token : tokens_) token.spellAsOperator();
}

std::optional<bool> Condition::holds(const SupposedMacros& supposed) const {
  return ConditionReader(tokens_, supposed).read();
}

std::vector<std::string_view> Condition::undefinedNames() const {
  constexpr std::size_t mostNames = 64;
  std::vector<std::string_view> names;
  for (const Token& token : tokens_) {
    const bool isName = token.isIdentifier() && !token.is("defined") && !token.is("true") && !token.is("false");
    if (isName && names.size() < mostNames && std::ranges::count(names, token.text) == 0) names.push_back(token.text);
  }
  return names;
}

/// A comparison turns at the numbers that stand in it. A lone name can afford some usual sizes as well.
std::vector<std::int64_t> Condition::valuesWorthTrying(std::size_t names) const {
  constexpr std::size_t mostValues = 32;
  std::vector<std::int64_t> values{1, 0};
  const auto add = [&](std::uint64_t bits) {
    const auto value = static_cast<std::int64_t>(bits);
    if (values.size() < mostValues && std::ranges::count(values, value) == 0) values.push_back(value);
  };
  for (const Token& token : tokens_) {
    const auto number = token.kind == TokenKind::Number ? numberSpelled(token.text) : std::nullopt;
    if (!number) continue;
    for (const std::uint64_t near : {number->integer, number->integer + 1, number->integer - 1}) add(near);
  }
  for (std::uint64_t size = 2; names == 1 && size <= 1024; size += size < 8 ? 1 : size) add(size);
  return values;
}

std::optional<SupposedMacros> Condition::overturnedBy(std::span<const std::string_view> names,
                                                      SupposedMacros supposed) const {
  constexpr int mostTries = 2000;
  const std::optional<bool> outcome = holds(supposed);
  const auto turns = [&](const SupposedMacros& tried) {
    macros_.charge(tokens_.size() / 8, tokens_.front());
    return holds(tried) != outcome;
  };
  const std::vector<std::int64_t> values = valuesWorthTrying(names.size());
  // Each name is tried alone first, so that no more is supposed than it takes.
  for (const std::string_view name : names) {
    SupposedMacros tried = supposed;
    for (const std::int64_t value : values) {
      tried[std::string(name)] = value;
      if (turns(tried)) return tried;
    }
  }
  // Then they count through all values together, like the wheels of an odometer. Position 0 is "not defined".
  std::vector<std::size_t> wheels(names.size());
  for (int tries = 0; tries < mostTries && names.size() > 1; ++tries) {
    std::size_t at = 0;
    for (; at < names.size() && wheels[at] == values.size(); ++at) {
      wheels[at] = 0;
      supposed.erase(std::string(names[at]));
    }
    if (at == names.size()) return std::nullopt;
    supposed[std::string(names[at])] = values[wheels[at]++];
    if (turns(supposed)) return supposed;
  }
  for (const std::string_view name : names) supposed[std::string(name)] = 1;
  return turns(supposed) ? std::optional(supposed) : std::nullopt;
}

}  // namespace bankscope::script
