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
  Reasons(const Kernel& kernel, const KernelCall& call) : kernel_(kernel), call_(call) {}

  /// A parameter that the call does not give, read at that offset.
  Causes ofParameter(int place, std::uint32_t offset);
  /// What a buffer without data holds.
  Causes ofContents(std::uint32_t id, const Buffer& buffer);
  /// An instruction whose results are not worked out.
  Causes ofInstruction(const ListedInstruction& instruction);

  /// The places of the parameters among these causes, in rising order. One may be listed more than once.
  std::vector<int> parametersIn(Causes causes) const;
  std::vector<Buffer> buffersIn(Causes causes) const;
  /// Ends a sentence that says "... depends on ".
  std::string explanationOf(Causes causes) const;

 private:
  Causes nextBit();
  std::string_view nameOf(std::size_t place) const;
  std::string explanationOf(int place, std::optional<std::uint32_t> offset) const;
  bool isUnnamedStruct(int place) const { return kernel_.parameters[place].bytes > 8 && nameOf(place).empty(); }

  const Kernel& kernel_;
  const KernelCall& call_;
  int usedBits_ = cause::firstFreeBit;
  /// By place and offset. The offset is absent where a message would not name it.
  std::map<std::pair<int, std::optional<std::uint32_t>>, Causes> parameters_;
  std::vector<std::pair<const ListedInstruction*, Causes>> instructions_;
  std::map<std::uint32_t, std::pair<Buffer, Causes>> contents_;
};

/// "'LDS R2, [R4]' at 0x1a0"
std::string quoted(const ListedInstruction& instruction);

}  // namespace bankscope::sass
