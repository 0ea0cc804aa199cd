#include "script/preprocess/pragmas.h"

#include <array>
#include <bit>

#include <fmt/format.h>

#include "script/lex/lexer.h"
#include "script/lex/literals.h"
#include "script/lex/word_list.h"

namespace bankscope::script {
namespace {

enum class PragmaEffect : std::uint8_t {
  /// It is known to change no access, as those about warnings are.
  None,
  /// It may change a layout, a value or the meaning of a name.
  MayChangeResults,
  /// nvcc does not know it either, and ignores it.
  Unknown,
};

/// `#pragma GCC optimize` takes flags, a few of which change types. `#pragma clang attribute` can change anything.
PragmaEffect effectOfOption(std::span<const Token> words) {
  const auto changesTypes = [](const Token& word) {
    return word.is("attribute") || std::ranges::any_of(std::array{"pack", "short-", "signed-"}, [&](const char* flag) {
             return word.text.find(flag) != std::string_view::npos;
           });
  };
  return std::ranges::any_of(words, changesTypes) ? PragmaEffect::MayChangeResults : PragmaEffect::None;
}

PragmaEffect effectOfPragma(std::span<const Token> words) {
  constexpr WordList harmless{
      "nv_diag* diag_* nv_exec_check_disable hd_warning_disable nv_abi warning message region endregion mark comment "
      "omp acc ivdep simd vector loop novector STDC weak optimize intrinsic deprecated"};
  constexpr WordList harmlessOfGcc{
      "diagnostic system_header visibility poison warning error dependency ivdep unroll loop"};
  constexpr WordList changing{
      "pack push_macro pop_macro scalar_storage_order ms_struct options align enum enumsalwaysint redefine_extname "
      "include_alias pointers_to_members vtordisp enable_smem_spilling"};
  const Token& name = words.front();
  if (name.is("GCC") || name.is("clang"))
    return words.size() > 1 && harmlessOfGcc.has(words[1].text) ? PragmaEffect::None : effectOfOption(words);
  if (changing.has(name.text)) return PragmaEffect::MayChangeResults;
  return harmless.has(name.text) ? PragmaEffect::None : PragmaEffect::Unknown;
}

}  // namespace

void Pragmas::follow(std::span<const Token> words) {
  const Token& name = words.front();
  const bool namesMacro = words.size() == 4 && words[2].kind == TokenKind::String;
  if (name.is("once")) {
    readOnce_.insert(name.range.file);
  } else if (name.is("unroll") || name.is("nounroll")) {
    unroll(words);
  } else if (name.is("push_macro") && namesMacro) {
    macros_.push(result_.stream.keep(unquoted(words[2].text)));
  } else if (name.is("pop_macro") && namesMacro) {
    macros_.pop(result_.stream.keep(unquoted(words[2].text)));
  } else if (!name.is("pack") || !pack(words.subspan(1))) {
    passOver(words);
  }
}

void Pragmas::followOperator(const Token& string) {
  std::vector<Token> words = tokenize(result_.stream.keep(unquoted(string.text)));
  for (Token& word : words) word.range = result_.stream.rangeOf(string);
  if (words.empty() || words.front().is("bankscope")) return;
  // The text around it has been expanded already, so it is too late to save or restore a macro.
  if (words.front().text.ends_with("_macro")) {
    passOver(words);
  } else {
    follow(words);
  }
}

/// Applies `(n)`, `()`, `(push)`, `(push, n)` or `(pop)`. For anything else it changes nothing and returns false.
bool Pragmas::pack(std::span<const Token> arguments) {
  if (arguments.size() < 2 || !arguments.front().is("(") || !arguments.back().is(")")) return false;
  std::span<const Token> inside = arguments.subspan(1, arguments.size() - 2);
  if (inside.size() == 1 && inside.front().is("pop")) {
    if (packings_.size() > 1) packings_.pop_back();
    return true;
  }
  const bool pushes = !inside.empty() && inside.front().is("push");
  if (pushes) inside = inside.subspan(inside.size() > 1 ? 2 : 1);
  std::uint8_t bytes = pushes ? packing() : 0;
  if (!inside.empty()) {
    const std::uint64_t given = numberSpelled(inside.front().text).value_or(NumberLiteral{}).integer;
    if (inside.size() > 1 || !std::has_single_bit(given) || given > 16) return false;
    bytes = static_cast<std::uint8_t>(given);
  }
  if (!pushes) packings_.pop_back();
  packings_.push_back(bytes);
  return true;
}

void Pragmas::unroll(std::span<const Token> words) {
  const Token& name = words.front();
  const auto emit = [&](std::string_view text, TokenKind kind) {
    output_.push_back({.text = text, .range = name.range, .kind = kind});
  };
  emit(unrollMark, TokenKind::Punctuator);
  emit("(", TokenKind::Punctuator);
  if (name.is("nounroll")) emit("1", TokenKind::Number);
  macros_.expand(words.subspan(1), output_);
  emit(")", TokenKind::Punctuator);
}

/// Reports a pragma that is not carried out, unless it is known to be harmless.
void Pragmas::passOver(std::span<const Token> words) {
  const Token& name = words.front();
  const PragmaEffect effect = effectOfPragma(words);
  if (effect == PragmaEffect::None || !reported_.insert(name.text).second) return;
  const std::string spelled = spell({&name, 1});
  if (effect == PragmaEffect::Unknown) {
    result_.diagnostics.push_back({Severity::Note, DiagnosticCode::Assumed,
                                   fmt::format("#pragma {} is not known, and is ignored", spelled),
                                   locationOf(name.range)});
  } else {
    result_.diagnostics.push_back(
        {Severity::Warning, DiagnosticCode::Unsupported,
         fmt::format("not analysed: this #pragma {}; the code is read as if it were not there", spelled),
         locationOf(name.range)});
  }
}

}  // namespace bankscope::script
