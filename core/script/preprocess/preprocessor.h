#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "script/preprocess/token_stream.h"
#include "script/script.h"

namespace bankscope::script {

/// The token that stands for `#pragma unroll`. Any count follows it in brackets.
inline constexpr std::string_view unrollMark = "#pragma unroll";

/// One `name(arguments)`, from the text or from a flag.
struct SettingUse {
  Token name;
  /// As written.
  std::vector<Token> arguments;
  /// The same with macros expanded, as they stand at the script's end.
  TokenSpan expanded;
};

/// An object macro of the script itself, which may turn out to be an integer constant.
struct DefineUse {
  Token name;
  std::vector<Token> body;
  TokenSpan expanded;
};

struct Preprocessed {
  TokenStream stream;
  TokenSpan script;
  /// The text's in order, and then the flags'.
  std::vector<SettingUse> settings;
  std::vector<SettingOutline> settingOutlines;
  std::vector<DefineUse> defines;
  /// The values of -D, by name.
  std::unordered_map<std::string_view, TokenSpan> definitions;
  bool usedCudaArch = false;
  std::vector<Diagnostic> diagnostics;
};

/// Fills `result`, whose first file is the script, as far as it can. Errors are among its diagnostics.
void preprocess(Preprocessed& result, const ScriptOptions& options, Capability capability);

}  // namespace bankscope::script
