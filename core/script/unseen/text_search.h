#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "script/syntax/program.h"

namespace bankscope::script {

/// What a piece of code may do without being handed anything.
struct OwnEffects {
  bool accessesShared = false;
  bool synchronises = false;
};

/// Judges code that is in the script but cannot be run, from its words and from those of all the definitions that it
/// names. It errs only toward more effects.
class TextSearch {
 public:
  TextSearch(const Program& program, const TokenStream& stream) : program_(program), stream_(stream) {}

  OwnEffects effectsOf(TokenSpan code);
  /// The effects of all the script's definitions of a function or struct, those that could not be parsed included.
  OwnEffects effectsOfCalling(std::string_view name);
  /// Whether skipped statements define functions of this name, and none can change an argument through a reference.
  bool lostOnesTakeValues(std::string_view name);
  /// Whether the script may have a memory fence anywhere.
  bool hasFence();

 private:
  void index();
  void indexSkipped(const Stmt& stmt);
  OwnEffects search(std::vector<TokenSpan> open);

  const Program& program_;
  const TokenStream& stream_;
  bool isIndexed_ = false;
  std::optional<bool> hasFence_;
  std::size_t tokensRead_ = 0;
  std::unordered_map<std::string_view, std::vector<TokenSpan>> definitions_;
  /// For each function that a skipped statement defines, whether it may change an argument.
  std::unordered_map<std::string_view, bool> lostOnesChange_;
  /// The names of shared variables outside functions.
  std::unordered_set<std::string_view> sharedNames_;
  std::unordered_map<std::string_view, OwnEffects> effectsByName_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, OwnEffects> effectsBySpan_;
};

}  // namespace bankscope::script
