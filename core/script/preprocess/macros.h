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
  bool expanding = false;
};

/// Reads the tokens that follow `#define`. Returns none if they are malformed.
std::optional<Macro> macroDefinedBy(std::span<const Token> definition);

/// Reads a definition from each line. All must be well-formed.
std::vector<Macro> macrosDefinedBy(std::span<const Token> lines);

/// Advice on a missing constant, to end a message with.
std::string adviceToDefine(std::string_view name);

/// Holds the macros that are defined at this point, and expands them.
class Macros {
 public:
  explicit Macros(TokenStream& stream) : stream_(stream) {}

  Macro* find(std::string_view name);
  void define(Macro macro);
  void undefine(std::string_view name);
  /// These carry out `#pragma push_macro` and `#pragma pop_macro`.
  void push(std::string_view name);
  void pop(std::string_view name);

  /// Whether a name was looked up whose meaning depends on the GPU.
  bool askedForArch() const { return askedForArch_; }
  /// The first of HIP's macros that was expanded, if any.
  const std::optional<Token>& firstOfHip() const { return firstOfHip_; }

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
  std::size_t lineOf(SourceRange range);
  std::vector<Token> bodyFor(const Macro& macro, const Arguments& arguments, SourceRange invocation);
  std::vector<Token> substitute(const Macro& macro, const Arguments& arguments, SourceRange invocation,
                                bool inCondition);
  void paste(std::vector<Token>& output, std::span<const Token> right, std::uint32_t expansion);

  TokenStream& stream_;
  /// A predefined macro is copied in when it is first looked up. An empty entry is a name that was undefined.
  std::unordered_map<std::string_view, std::optional<Macro>> table_;
  std::unordered_map<std::string_view, std::vector<std::optional<Macro>>> pushed_;
  /// For each file that has a `__LINE__`, where its lines start.
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> lineStarts_;
  std::optional<Token> firstOfHip_;
  std::size_t counter_ = 0;
  bool askedForArch_ = false;
  int depth_ = 0;
};

}  // namespace bankscope::script
