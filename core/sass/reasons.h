#pragma once

#include <map>
#include <string>
#include <vector>

#include "sass/run.h"
#include "sass/values.h"

namespace bankscope::sass {

/// Gives a bit of `Causes` to each parameter and instruction that makes a value unknown, and turns the bits into words.
class Reasons {
 public:
  explicit Reasons(const KernelCall& call) : call_(call) {}

  /// A parameter that the call does not give.
  Causes ofParameter(int place);
  /// An instruction whose results are not worked out.
  Causes ofInstruction(const ListedInstruction& instruction);

  /// The places of the parameters among these causes, in rising order.
  std::vector<int> parametersIn(Causes causes) const;
  /// Ends a sentence that says "... depends on ".
  std::string explanationOf(Causes causes) const;

 private:
  Causes nextBit();

  const KernelCall& call_;
  int usedBits_ = cause::firstFreeBit;
  std::map<int, Causes> parameters_;
  std::vector<std::pair<const ListedInstruction*, Causes>> instructions_;
};

/// "'LDS R2, [R4]' at 0x1a0"
std::string quoted(const ListedInstruction& instruction);

}  // namespace bankscope::sass
