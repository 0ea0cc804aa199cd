#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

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
  /// Set it to false beforehand to skip every `#include`.
  bool followsIncludes = true;
  bool usedCudaArch = false;
  std::vector<Diagnostic> diagnostics;
};

/// Fills `result`, whose first file is the script, as far as it can. Errors are among its diagnostics.
void preprocess(Preprocessed& result, const ScriptOptions& options, Capability capability);

}  // namespace bankscope::script
