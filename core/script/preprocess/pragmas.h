#pragma once

#include <set>
#include <span>
#include <vector>

#include "script/preprocess/preprocessor.h"

namespace bankscope::script {

/// Carries out the pragmas that are modelled, and reports the others. Lines of settings are not its job.
class Pragmas {
 public:
  /// `output` holds the preprocessed tokens so far, to which `#pragma unroll` adds its mark.
  Pragmas(Preprocessed& result, Macros& macros, std::vector<Token>& output)
      : result_(result), macros_(macros), output_(output) {}

  /// `words` are the tokens after `#pragma`, at least one.
  void follow(std::span<const Token> words);
  /// Carries out `_Pragma("...")`.
  void followOperator(const Token& string);

  /// The largest alignment that `#pragma pack` allows now, or 0 if there is no limit.
  std::uint8_t packing() const { return packings_.back(); }
  bool isReadOnce(FileId file) const { return readOnce_.contains(file); }

 private:
  bool pack(std::span<const Token> arguments);
  void unroll(std::span<const Token> words);
  void passOver(std::span<const Token> words);

  Preprocessed& result_;
  Macros& macros_;
  std::vector<Token>& output_;
  /// This is never empty, and its last entry is in force.
  std::vector<std::uint8_t> packings_{0};
  std::set<FileId> readOnce_;
  std::set<std::string_view> reported_;
};

}  // namespace bankscope::script
