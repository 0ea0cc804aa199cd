#pragma once

#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "script/preprocess/condition.h"
#include "script/preprocess/token_stream.h"
#include "script/script.h"

namespace bankscope::script {

/// `#pragma unroll` reaches the parser as this token, followed by brackets that hold its count, if it has one.
inline constexpr std::string_view unrollMark = "#pragma unroll";

/// One setting, `name(arguments)`, from the script or from a flag.
struct SettingUse {
  Token name;
  /// The arguments as they are written.
  std::vector<Token> arguments;
  /// The arguments after expansion, with the macros that are defined at the script's end.
  TokenSpan expanded;
};

/// An object-like macro in the script's own file. It gets a slider if it turns out to be an integer constant.
struct DefineUse {
  Token name;
  std::vector<Token> body;
  TokenSpan expanded;
};

/// An `#if` that could go the other way, since it tests a name that a missing header may define.
struct OpenCondition {
  SourceRange range;
  std::string name;
  /// The header with its quotes or brackets. It is empty if the name asks the compiler, as `__has_builtin` does.
  std::string header;
  /// Under these macros the same `#if` is reached, and has the other outcome.
  SupposedMacros turnedBy;
};

struct Preprocessed {
  TokenStream stream;
  TokenSpan script;
  /// The script's settings in order, and then those from flags.
  std::vector<SettingUse> settings;
  std::vector<SettingOutline> settingOutlines;
  std::vector<DefineUse> defines;
  /// The values of -D, by name.
  std::unordered_map<std::string_view, TokenSpan> definitions;
  /// The lines that `#define` or `#undef` a name of -D, and so have no effect.
  std::vector<SourceRange> overriddenDirectives;
  /// The headers that are missing, and those of known_headers.h, which are not read. At most 100 are kept.
  std::vector<HeaderName> unreadHeaders;
  /// See `Outline::absentHeaders`.
  std::set<std::string> absentHeaders;
  std::vector<OpenCondition> openConditions;
  bool followsIncludes = true;
  /// An `#error` was reached.
  bool meetsError = false;
  /// The text is not C++ at all, as its one diagnostic says.
  bool isOtherLanguage = false;
  /// Set once the parser has got through the script.
  bool isParsed = false;
  std::vector<Diagnostic> diagnostics;
};

/// Preprocesses a script, as far as it can, for the GPU that its settings name. Errors are among the diagnostics.
Preprocessed preprocessed(SourceFile file, const ScriptOptions& options, bool followsIncludes = true,
                          const SupposedMacros& supposed = {});

/// The GPU that an `arch` setting names, if it is valid.
std::optional<Arch> archOfSetting(const SettingUse& use, const TokenStream& stream);

}  // namespace bankscope::script
