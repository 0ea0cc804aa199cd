#include "script/preprocess/pragmas.h"

#include <array>
#include <bit>

#include "script/lex/literals.h"
#include "script/lex/word_list.h"

namespace bankscope::script {
namespace {

/// `#pragma GCC optimize` takes flags, a few of which change types. `#pragma clang attribute` can change anything.
PragmaEffect effectOfOption(std::span<const Token> words) {
  const auto changesTypes = [](const Token& word) {
    return word.is("attribute") || std::ranges::any_of(std::array{"pack", "short-", "signed-"}, [&](const char* flag) {
             return word.text.find(flag) != std::string_view::npos;
           });
  };
  return std::ranges::any_of(words, changesTypes) ? PragmaEffect::MayChangeResults : PragmaEffect::None;
}

}  // namespace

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

}  // namespace bankscope::script
