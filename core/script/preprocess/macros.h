#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "script/preprocess/token_stream.h"
#include "script/run_limits.h"
#include "script/scoped.h"

namespace bankscope::script {

struct Macro {
  Token name;
  /// None for an object-like macro, which takes no arguments.
  std::optional<std::vector<std::string_view>> parameters;
  bool variadic = false;
  std::vector<Token> body;
  /// It was given by -D, so the script can neither redefine nor undefine it.
  bool fromFlag = false;
  /// It was given by -D, and the script declares a constant of this name. Only `#if` expands it, and the parser
  /// replaces the constant's initializer.
  bool onlyInConditions = false;
  bool used = false;
  bool expanding = false;
};

/// Reads the tokens that follow `#define`. Returns none if they are malformed.
std::optional<Macro> macroDefinedBy(std::span<const Token> definition);

/// Advice on a missing constant, to end a message with.
std::string adviceToDefine(std::string_view name);

/// Holds the macros that are defined at this point, and expands them.
class Macros {
 public:
  explicit Macros(TokenStream& stream) : stream_(stream) {}

  Macro* find(std::string_view name);
  void define(Macro macro);
  void undefine(std::string_view name);

  /// Adds the expansion of `input` to `output`.
  void expand(std::span<const Token> input, std::vector<Token>& output, bool inCondition = false);

  /// Counts tokens against the limit, and throws `Fatal` past it. A few macros can otherwise expand to billions of
  /// tokens.
  void charge(std::size_t tokens, const Token& cause);
  /// How many more tokens may be charged.
  std::size_t allowance = limits::tokens;

 private:
  class Input;
  using Arguments = std::vector<std::vector<Token>>;

  bool expandOne(Token& name, Input& input, bool inCondition);
  std::vector<Token> substitute(const Macro& macro, const Arguments& arguments, SourceRange invocation,
                                bool inCondition);
  void paste(std::vector<Token>& output, std::span<const Token> right, std::uint32_t expansion);

  TokenStream& stream_;
  std::unordered_map<std::string_view, Macro> table_;
  int depth_ = 0;
};

}  // namespace bankscope::script
