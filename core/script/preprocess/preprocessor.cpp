#include "script/preprocess/preprocessor.h"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "script/lex/languages.h"
#include "script/lex/lexer.h"
#include "script/lex/literals.h"
#include "script/lex/operators.h"
#include "script/lex/word_list.h"
#include "script/preprocess/open_conditions.h"
#include "script/preprocess/pragmas.h"
#include "script/preprocess/predefined.h"

namespace bankscope::script {
namespace {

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

class Preprocessor {
 public:
  Preprocessor(Preprocessed& result, const ScriptOptions& options, const SupposedMacros& supposed)
      : result_(result),
        stream_(result.stream),
        options_(options),
        macros_(stream_),
        includes_(stream_.files, options, result.absentHeaders),
        pragmas_(result, macros_, output_),
        openConditions_(result, macros_, supposed) {}

  /// Returns whether the result depends on the GPU.
  bool run(const Arch& arch) {
    for (Macro& macro : macrosDefinedBy(tokenize(stream_.keep(macrosFor(arch)), builtinFile)))
      macros_.define(std::move(macro));
    for (const Definition& definition : options_.definitions) guarded([&] { defineFromFlag(definition); });

    guarded([&] { readFile(0); });
    if (const std::optional<Token>& name = macros_.firstOfHip()) noteHip(stream_.rangeOf(*name));
    refuseOtherLanguage();
    result_.script = stream_.append(output_);
    // The later setting counts, and the script's own must win over those of a file that it includes.
    std::ranges::stable_partition(result_.settings, [](const SettingUse& use) { return use.name.range.file != 0; });
    for (const Setting& setting : options_.settings) result_.settings.push_back(settingFromFlag(setting, stream_));
    for (SettingUse& setting : result_.settings) setting.expanded = pieceFrom(setting.arguments);
    for (const std::string_view name : flagNames_) result_.definitions[name] = pieceFrom(macros_.find(name)->body);
    expandDefines();
    return macros_.askedForArch();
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

  void refuseOtherLanguage() {
    const auto endsReading = [](const Diagnostic& each) {
      return each.code == DiagnosticCode::Io || each.code == DiagnosticCode::Limit;
    };
    const auto showsCuda = [](const Token& token) { return token.is("__global__") || token.is("__shared__"); };
    if (std::ranges::any_of(output_, showsCuda) || std::ranges::any_of(result_.diagnostics, endsReading)) return;
    std::optional<Diagnostic> error = otherLanguageIn(tokenize(stream_.files.front().text));
    if (!error) return;
    // What looked like directives, such as Python's comments, were none.
    result_.diagnostics = {std::move(*error)};
    result_.isOtherLanguage = true;
  }

  void noteHip(SourceRange range) {
    if (std::exchange(notedHip_, true)) return;
    report(
        Severity::Note, DiagnosticCode::Assumed,
        "this is HIP, which is read as CUDA: the banks and the warps of 32 lanes are NVIDIA's, and AMD's GPUs differ",
        range);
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
        const std::span<const Token> line = takeLine(rest);
        directive(line, rest);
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
    const std::vector<Token> expanded(output_.begin() + static_cast<std::ptrdiff_t>(before), output_.end());
    output_.resize(before);
    for (std::span<const Token> rest = expanded; !rest.empty();) {
      const bool isPragma = rest.size() > 3 && rest[0].is("_Pragma") && rest[2].kind == TokenKind::String;
      if (isPragma) {
        pragmas_.followOperator(rest[2]);
      } else {
        output_.emplace_back(rest.front()).packing = pragmas_.packing();
      }
      rest = rest.subspan(isPragma ? 4 : 1);
    }
  }

  bool active() const { return conditionals_.empty() || conditionals_.back().active; }

  /// `following` is the rest of the file.
  void directive(std::span<const Token> line, std::span<const Token> following) {
    if (line.front().kind == TokenKind::SettingsComment) {
      if (active()) readSettingsLine(line, 1, result_);
      return;
    }
    if (line.size() < 2 || conditional(line[1], line.subspan(2), following) || !active()) return;
    const Token& name = line[1];
    const std::span<const Token> rest = line.subspan(2);
    if (name.is("define")) define(name, rest);
    if (name.is("error")) error(line);
    if (rest.empty()) return;
    const Macro* changed = name.is("define") || name.is("undef") ? macros_.find(rest.front().text) : nullptr;
    if (changed != nullptr && changed->fromFlag) result_.overriddenDirectives.push_back(stream_.rangeOf(line));
    if (name.is("undef")) {
      macros_.undefine(rest.front().text);
      openConditions_.noteUndefined(rest.front().text);
    }
    if (name.is("include") || name.is("include_next") || name.is("import")) include(name, rest);
    if (name.is("pragma") && rest.front().is("bankscope")) {
      readSettingsLine(line, 3, result_);
    } else if (name.is("pragma")) {
      pragmas_.follow(rest);
    }
  }

  void error(std::span<const Token> line) {
    if (std::exchange(result_.meetsError, true)) return;
    report(Severity::Note, DiagnosticCode::Assumed,
           "nvcc would stop at this #error, which is passed over; a -D or another arch may be missing",
           stream_.rangeOf(line));
  }

  /// Handles `#if` and its relatives. Returns false for any other directive.
  bool conditional(const Token& name, std::span<const Token> rest, std::span<const Token> following) {
    if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
      conditionals_.push_back({.active = false, .settled = !active()});
    } else if (!WordList{"elif elifdef elifndef else endif"}.has(name.text)) {
      return false;
    }
    // A paste may begin in the middle of a conditional.
    if (conditionals_.empty()) return true;
    if (name.is("endif")) {
      conditionals_.pop_back();
      return true;
    }
    Conditional& top = conditionals_.back();
    top.active = !top.settled && holds(name, rest, following);
    top.settled |= top.active;
    return true;
  }

  bool holds(const Token& name, std::span<const Token> rest, std::span<const Token> following) {
    if (name.is("else")) return true;
    std::vector<Token> tokens(rest.begin(), rest.end());
    if (!rest.empty() && name.text.ends_with("def")) {
      tokens = tokenize(name.text.ends_with("ndef") ? "!defined" : "defined", builtinFile);
      tokens.push_back(rest.front());
    }
    const Condition condition(tokens, macros_, [&](const HeaderName& header) {
      macros_.charge(Includes::costOfSearch, name);
      return includes_.exists(header, name.range.file);
    });
    const std::vector<std::string_view> open = openConditions_.openNamesIn(condition, name, rest, following);
    const std::optional<bool> answer = openConditions_.decide(condition, open, rest);
    if (!answer) {
      syntaxError(name, fmt::format("expected an integer expression after #{}", name.text));
    } else if (open.empty()) {
      noteUndefinedOperand(rest);
    }
    return answer.value_or(false);
  }

  void noteUndefinedOperand(std::span<const Token> rest) {
    if (rest.size() > 2 && rest[0].isIdentifier() && !rest[0].text.starts_with('_') &&
        macros_.find(rest[0].text) == nullptr &&
        isComparison(binaryOperatorSpelled(rest[1].text).value_or(Operator::None))) {
      report(Severity::Note, DiagnosticCode::Assumed,
             fmt::format("'{}' is not defined, so it counts as 0 here; {}", rest[0].text, adviceToDefine(rest[0].text)),
             rest[0].range);
    }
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

  void include(const Token& directive, std::span<const Token> rest) {
    const Token& path = rest.front();
    std::vector<Token> expanded;
    if (path.isIdentifier()) macros_.expand(rest, expanded);
    // A name that is still a macro's comes from a missing header or a flag.
    const HeaderName header =
        HeaderName::in(path.isIdentifier() ? expanded : rest).value_or(HeaderName{.name = spell(rest)});
    macros_.charge(Includes::costOfSearch, path);
    if (header.name.starts_with("hip/")) noteHip(stream_.rangeOf(rest));
    const bool follows = result_.followsIncludes && directive.is("include");
    const std::optional<std::uint32_t> file = follows ? includes_.open(header, directive.range.file) : std::nullopt;
    if (!file) openConditions_.noteUnread(header);
    if (!file || pragmas_.isReadOnce(*file)) return;
    const Scoped deeper(includeDepth_, includeDepth_ + 1);
    if (includeDepth_ > limits::includeDepth) {
      throw Fatal(DiagnosticCode::Limit, fmt::format("includes nest more than {} deep", limits::includeDepth),
                  path.range);
    }
    // Reading a file costs time even if it is all comments.
    macros_.charge(stream_.files[*file].text.size() / 32, path);
    readFile(*file);
  }

  Preprocessed& result_;
  TokenStream& stream_;
  const ScriptOptions& options_;
  Macros macros_;
  Includes includes_;
  std::vector<Token> output_;
  Pragmas pragmas_;
  OpenConditions openConditions_;
  std::vector<Conditional> conditionals_;
  std::set<std::string_view> flagNames_;
  int includeDepth_ = 0;
  bool notedHip_ = false;
};

/// The GPU that the last `arch` setting names, if it is valid.
std::optional<Arch> archIn(const Preprocessed& source) {
  for (const SettingUse& use : std::views::reverse(source.settings)) {
    if (use.name.is("arch")) return archOfSetting(use, source.stream);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Arch> archOfSetting(const SettingUse& use, const TokenStream& stream) {
  const std::optional<Arch> written = archNamed(spell(use.arguments));
  return written ? written : archNamed(spell(stream.in(use.expanded)));
}

/// `__CUDA_ARCH__` depends on the `arch` setting, which may stand anywhere in the text. So a script that uses the macro
/// and names another GPU than the default is preprocessed a second time.
Preprocessed preprocessed(SourceFile file, const ScriptOptions& options, bool followsIncludes,
                          const SupposedMacros& supposed) {
  Preprocessed first{.followsIncludes = followsIncludes};
  first.stream.files.push_back(std::move(file));
  const bool dependsOnGpu = Preprocessor(first, options, supposed).run(defaultArch());
  const Arch arch = archIn(first).value_or(defaultArch());
  if (!dependsOnGpu || arch == defaultArch()) return first;
  Preprocessed second{.followsIncludes = followsIncludes};
  second.stream.files.push_back(std::move(first.stream.files.front()));
  Preprocessor(second, options, supposed).run(arch);
  return second;
}

}  // namespace bankscope::script
