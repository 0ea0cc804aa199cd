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
  /// None for an object macro.
  std::optional<std::vector<std::string_view>> parameters;
  bool variadic = false;
  std::vector<Token> body;
  /// Given by -D, so the text can neither define nor undefine it.
  bool fromFlag = false;
  /// The text declares a constant of this name, so only #if expands it.
  bool onlyInConditions = false;
  bool used = false;
  bool expanding = false;
};

/// Reads what follows `#define`. None if that names nothing.
std::optional<Macro> macroDefinedBy(std::span<const Token> definition);

/// The cure for a constant that is missing, to end a message with.
std::string adviceToDefine(std::string_view name);

/// The macros in force, and their expansion.
class Macros {
 public:
  explicit Macros(TokenStream& stream) : stream_(stream) {}

  Macro* find(std::string_view name);
  void define(Macro macro);
  void undefine(std::string_view name);

  /// Adds the expansion of `input` to `output`.
  void expand(std::span<const Token> input, std::vector<Token>& output, bool inCondition = false);

  /// Counts tokens against the limit.
  void charge(std::size_t tokens, const Token& cause);
  /// How many more may be charged.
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
