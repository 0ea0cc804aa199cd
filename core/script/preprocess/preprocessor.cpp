#include "script/preprocess/preprocessor.h"

#include <algorithm>
#include <bit>
#include <set>

#include <fmt/format.h>

#include "script/lex/lexer.h"
#include "script/lex/literals.h"
#include "script/lex/operators.h"
#include "script/preprocess/condition.h"
#include "script/preprocess/includes.h"
#include "script/preprocess/macros.h"
#include "script/preprocess/predefined.h"

namespace bankscope::script {
namespace {

/// Takes the first line off `tokens`.
std::span<const Token> takeLine(std::span<const Token>& tokens) {
  const auto end = std::ranges::find_if(tokens.subspan(1), &Token::startsLine);
  const std::span<const Token> line(tokens.begin(), end);
  tokens = {end, tokens.end()};
  return line;
}

/// The index of the bracket that closes the first token, or the number of tokens if none does.
std::size_t closingIndex(std::span<const Token> tokens) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    depth += static_cast<int>(tokens[at].is("(")) - static_cast<int>(tokens[at].is(")"));
    if (depth == 0) return at;
  }
  return tokens.size();
}

/// Adds the settings of a directive, which start at its token `first`.
void readSettingsLine(std::span<const Token> line, std::size_t first, Preprocessed& result) {
  const SourceRange directive = result.stream.rangeOf(line);
  for (std::span<const Token> rest = line.subspan(first); !rest.empty();) {
    const Token& name = rest.front();
    rest = rest.subspan(1);
    if (name.is(",") || name.is(";")) continue;
    const std::size_t close = closingIndex(rest);
    if (!name.isIdentifier() || rest.empty() || !rest.front().is("(") || close == rest.size()) {
      const bool unclosed = name.isIdentifier() && !rest.empty() && rest.front().is("(");
      result.diagnostics.push_back({Severity::Error, DiagnosticCode::Setting,
                                    unclosed ? fmt::format("expected ')' to end the setting '{}'", name.text)
                                             : "expected a setting with its value in brackets, such as block(32, 8)",
                                    locationOf(name.range)});
      return;
    }
    const std::span<const Token> arguments = rest.subspan(1, close - 1);
    result.settings.push_back({.name = name, .arguments = {arguments.begin(), arguments.end()}});
    if (directive.file == 0) {
      result.settingOutlines.push_back({.name = std::string(name.text),
                                        .range = {0, name.range.begin, rest[close].range.end},
                                        .arguments = {0, rest.front().range.end, rest[close].range.begin},
                                        .directive = directive});
    }
    rest = rest.subspan(close + 1);
  }
}

SettingUse settingFromFlag(const Setting& setting, TokenStream& stream) {
  return {.name = {.text = stream.keep(setting.name), .range = {flagFile}, .kind = TokenKind::Identifier},
          .arguments = tokenize(stream.keep(setting.arguments), flagFile)};
}

/// Tracks the state that `#pragma pack` lines set.
class Packing {
 public:
  /// The largest alignment that is allowed now, or 0 if there is no limit.
  std::uint8_t current() const { return stack_.back(); }
  /// Applies `(n)`, `()`, `(push)`, `(push, n)` or `(pop)`. For anything else it changes nothing and returns false.
  bool follow(std::span<const Token> arguments);

 private:
  /// This is never empty, and its last entry is in force.
  std::vector<std::uint8_t> stack_{0};
};

bool Packing::follow(std::span<const Token> arguments) {
  if (arguments.size() < 2 || !arguments.front().is("(") || !arguments.back().is(")")) return false;
  std::span<const Token> inside = arguments.subspan(1, arguments.size() - 2);
  if (inside.size() == 1 && inside.front().is("pop")) {
    if (stack_.size() > 1) stack_.pop_back();
    return true;
  }
  const bool pushes = !inside.empty() && inside.front().is("push");
  if (pushes) inside = inside.subspan(inside.size() > 1 ? 2 : 1);
  std::uint8_t bytes = pushes ? current() : 0;
  if (!inside.empty()) {
    const std::uint64_t given = numberSpelled(inside.front().text).value_or(NumberLiteral{}).integer;
    if (inside.size() > 1 || !std::has_single_bit(given) || given > 16) return false;
    bytes = static_cast<std::uint8_t>(given);
  }
  if (!pushes) stack_.pop_back();
  stack_.push_back(bytes);
  return true;
}

class Preprocessor {
 public:
  Preprocessor(Preprocessed& result, const ScriptOptions& options)
      : result_(result),
        stream_(result.stream),
        options_(options),
        macros_(stream_),
        includes_(stream_.files, options.includeFolders) {}

  void run(Capability capability) {
    const int cudaArch = capability.majorVersion * 100 + capability.minorVersion * 10;
    const std::vector<Token> builtins =
        tokenize(stream_.keep(fmt::format("{}__CUDA_ARCH__ {}", predefinedMacros, cudaArch)), builtinFile);
    for (std::span<const Token> rest = builtins; !rest.empty();) macros_.define(*macroDefinedBy(takeLine(rest)));
    for (const Definition& definition : options_.definitions) guarded([&] { defineFromFlag(definition); });

    guarded([&] { readFile(0); });
    result_.script = stream_.append(output_);
    for (const Setting& setting : options_.settings) result_.settings.push_back(settingFromFlag(setting, stream_));
    for (SettingUse& setting : result_.settings) setting.expanded = pieceFrom(setting.arguments);
    for (const std::string_view name : flagNames_) result_.definitions[name] = pieceFrom(macros_.find(name)->body);
    const Macro* arch = macros_.find("__CUDA_ARCH__");
    result_.usedCudaArch = arch == nullptr || arch->used;
    expandDefines();
  }

 private:
  struct Conditional {
    bool active;
    /// An arm has been taken already, or the whole `#if` is inside skipped text. So no later arm can be taken.
    bool settled;
  };

  template <class Work>
  void guarded(Work work) {
    try {
      work();
    } catch (const Fatal& fatal) {
      report(fatal);
    }
  }

  TokenSpan pieceFrom(std::span<const Token> tokens) {
    std::vector<Token> expanded;
    guarded([&] { macros_.expand(tokens, expanded); });
    return stream_.append(expanded);
  }

  void defineFromFlag(const Definition& definition) {
    const std::vector<Token> name = tokenize(definition.name);
    std::optional<Macro> macro =
        macroDefinedBy(tokenize(stream_.keep(definition.name + " " + definition.value), flagFile));
    if (!macro || (name.size() != 1 && !macro->parameters)) {
      throw Fatal(DiagnosticCode::Setting, fmt::format("-D takes NAME=VALUE, and '{}' is no name", spell(name)),
                  SourceRange{flagFile});
    }
    macro->fromFlag = true;
    if (!macro->parameters) flagNames_.insert(macro->name.text);
    macros_.define(std::move(*macro));
  }

  /// Expands each `#define` by itself, so that the outline can show its value. Each gets a small allowance, since a
  /// macro that the script never uses must not end the run.
  void expandDefines() {
    constexpr std::size_t tokensForEach = 1000;
    constexpr std::size_t mostDefines = 1000;
    if (result_.defines.size() > mostDefines) result_.defines.resize(mostDefines);
    for (DefineUse& define : result_.defines) {
      std::vector<Token> expanded;
      macros_.allowance = tokensForEach;
      try {
        macros_.expand(std::array{define.name}, expanded);
      } catch (const Fatal&) {
        expanded.clear();
      }
      define.expanded = stream_.append(expanded);
    }
  }

  /// With `-D N=8`, expanding `constexpr int N = 4;` would be a syntax error. So such a name is left unexpanded, and
  /// the parser replaces the initializer.
  void leaveDeclaredNamesAlone(std::span<const Token> tokens) {
    for (std::size_t at = 1; at + 1 < tokens.size() && !flagNames_.empty(); ++at) {
      const Token& before = tokens[at - 1];
      const bool declared = (tokens[at + 1].is("=") || tokens[at + 1].is("{")) && !tokens[at + 1].startsLine &&
                            (before.isIdentifier() || before.is(",") || before.is("{")) && !before.is("define") &&
                            !before.is("using");
      if (declared && flagNames_.contains(tokens[at].text)) macros_.find(tokens[at].text)->onlyInConditions = true;
    }
  }

  void readFile(std::uint32_t file) {
    const std::vector<Token> tokens = tokenize(checkedText(stream_.files[file], file), file);
    if (!tokens.empty()) macros_.charge(tokens.size(), tokens.front());
    leaveDeclaredNamesAlone(tokens);
    const Scoped ownConditionals(conditionals_, {});
    for (std::span<const Token> rest = tokens; !rest.empty();) {
      if (rest.front().startsDirective()) {
        directive(takeLine(rest));
        continue;
      }
      const std::span<const Token> text(rest.begin(), std::ranges::find_if(rest, &Token::startsDirective));
      rest = rest.subspan(text.size());
      if (active()) expandText(text);
    }
  }

  /// After a syntax error in a macro's call, the rest of the file is still read, so that its settings are found.
  void expandText(std::span<const Token> text) {
    const std::size_t before = output_.size();
    try {
      macros_.expand(text, output_);
    } catch (const Fatal& fatal) {
      if (fatal.code != DiagnosticCode::Syntax) throw;
      report(fatal);
    }
    for (Token& token : std::span(output_).subspan(before)) token.packing = packing_.current();
  }

  bool active() const { return conditionals_.empty() || conditionals_.back().active; }

  void directive(std::span<const Token> line) {
    if (line.front().kind == TokenKind::SettingsComment) {
      if (active()) readSettingsLine(line, 1, result_);
      return;
    }
    if (line.size() < 2 || conditional(line[1], line.subspan(2)) || !active()) return;
    const Token& name = line[1];
    const std::span<const Token> rest = line.subspan(2);
    if (name.is("define")) define(name, rest);
    if (rest.empty()) return;
    const Macro* changed = name.is("define") || name.is("undef") ? macros_.find(rest.front().text) : nullptr;
    if (changed != nullptr && changed->fromFlag) result_.overriddenDirectives.push_back(stream_.rangeOf(line));
    if (name.is("undef")) macros_.undefine(rest.front().text);
    if (name.is("include") && result_.followsIncludes) include(rest.front());
    if (name.is("pragma")) pragma(line);
  }

  /// Handles `#if` and its relatives. Returns false for any other directive.
  bool conditional(const Token& name, std::span<const Token> rest) {
    if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
      conditionals_.push_back({.active = false, .settled = !active()});
    } else if (!name.is("elif") && !name.is("else") && !name.is("endif")) {
      return false;
    }
    // A paste may begin in the middle of a conditional.
    if (conditionals_.empty()) return true;
    if (name.is("endif")) {
      conditionals_.pop_back();
      return true;
    }
    Conditional& top = conditionals_.back();
    top.active = !top.settled && holds(name, rest);
    top.settled |= top.active;
    return true;
  }

  bool holds(const Token& name, std::span<const Token> rest) {
    if (name.is("else")) return true;
    if (!rest.empty() && name.text.ends_with("def"))
      return (macros_.find(rest.front().text) != nullptr) == name.is("ifdef");
    if (rest.size() > 2 && rest[0].isIdentifier() && !rest[0].text.starts_with('_') &&
        macros_.find(rest[0].text) == nullptr &&
        isComparison(binaryOperatorSpelled(rest[1].text).value_or(Operator::None))) {
      report(Severity::Note, DiagnosticCode::Assumed,
             fmt::format("'{}' is not defined, so it counts as 0 here; {}", rest[0].text, adviceToDefine(rest[0].text)),
             rest[0].range);
    }
    const std::optional<bool> answer = conditionHolds(rest, macros_);
    if (!answer) syntaxError(name, fmt::format("expected an integer expression after #{}", name.text));
    return answer.value_or(false);
  }

  void report(Severity severity, DiagnosticCode code, std::string_view message, SourceRange range) {
    result_.diagnostics.emplace_back(Diagnostic{.severity = severity, .code = code, .location = locationOf(range)})
        .message = message;
  }

  void report(const Fatal& fatal) { report(Severity::Error, fatal.code, fatal.what(), *fatal.range); }

  void syntaxError(const Token& at, std::string_view message) {
    report(Severity::Error, DiagnosticCode::Syntax, message, at.range);
  }

  void define(const Token& directiveName, std::span<const Token> rest) {
    std::optional<Macro> macro = macroDefinedBy(rest);
    if (!macro) {
      syntaxError(directiveName, "expected a name, and perhaps parameters in brackets, after #define");
      return;
    }
    if (macro->name.range.file == 0 && !macro->parameters && !macro->body.empty()) {
      result_.defines.push_back({.name = macro->name, .body = macro->body});
    }
    macros_.define(std::move(*macro));
  }

  void include(const Token& path) {
    const std::optional<std::uint32_t> file = includes_.open(path);
    if (!file || readOnce_.contains(*file)) return;
    const Scoped deeper(includeDepth_, includeDepth_ + 1);
    if (includeDepth_ > limits::includeDepth) {
      throw Fatal(DiagnosticCode::Limit, fmt::format("includes nest more than {} deep", limits::includeDepth),
                  path.range);
    }
    // Reading a file costs time even if it is all comments.
    macros_.charge(50 + stream_.files[*file].text.size() / 32, path);
    readFile(*file);
  }

  void pragma(std::span<const Token> line) {
    const Token& name = line[2];
    if (name.is("bankscope")) readSettingsLine(line, 3, result_);
    if (name.is("pack") && !packing_.follow(line.subspan(3))) {
      report(Severity::Warning, DiagnosticCode::Unsupported,
             "not analysed: this #pragma pack; structs are laid out as if it were not there", name.range);
    }
    if (name.is("once")) readOnce_.insert(name.range.file);
    if (!name.is("unroll") && !name.is("nounroll")) return;
    const auto emit = [&](std::string_view text, TokenKind kind) {
      output_.push_back({.text = text, .range = name.range, .kind = kind});
    };
    emit(unrollMark, TokenKind::Punctuator);
    emit("(", TokenKind::Punctuator);
    if (name.is("nounroll")) emit("1", TokenKind::Number);
    macros_.expand(line.subspan(3), output_);
    emit(")", TokenKind::Punctuator);
  }

  Preprocessed& result_;
  TokenStream& stream_;
  const ScriptOptions& options_;
  Macros macros_;
  Includes includes_;
  Packing packing_;
  std::vector<Token> output_;
  std::vector<Conditional> conditionals_;
  std::set<std::string_view> flagNames_;
  std::set<std::uint32_t> readOnce_;
  int includeDepth_ = 0;
};

}  // namespace

void preprocess(Preprocessed& result, const ScriptOptions& options, Capability capability) {
  Preprocessor(result, options).run(capability);
}

}  // namespace bankscope::script
