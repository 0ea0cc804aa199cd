#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sass/buffers.h"
#include "sass/reasons.h"
#include "sass/run.h"
#include "sass/values.h"

namespace bankscope::sass {

/// The upper words of generic addresses that lead into shared and into local memory. Any others would do as well.
inline constexpr std::uint32_t sharedWindowWord = 0x7ffe;
inline constexpr std::uint32_t localWindowWord = 0x7ffd;

/// The constant banks, as the driver fills them for one launch. Whatever it puts there besides the launch's shape, the
/// windows and the parameters is unknown.
class Constants {
 public:
  /// One lane's value.
  struct Value {
    std::uint32_t bits = 0;
    bool isKnown = false;
    /// Only the lowest 16 bits are.
    bool isHalfKnown = false;
    Causes causes = 0;
  };

  Constants(const Listing& listing, const Kernel& kernel, const KernelCall& call, Reasons& reasons, Buffers& buffers);

  /// Reads 1, 2 or 4 bytes.
  Value read(int bank, std::uint32_t offset, int bytes);
  /// `cause::sharedWindow` or `cause::localWindow` if this part of bank 0 holds that window, and otherwise 0.
  Causes windowAt(std::uint32_t offset) const;
  /// The marks of the word at that place, if it is a part of a pointer to a buffer.
  Causes bufferAt(int bank, std::uint32_t offset) const;

 private:
  void put(std::uint32_t offset, std::uint64_t value, std::uint32_t bytes);
  void putParameters(const KernelCall& call);
  void putPointers();
  Value readAddress(std::uint32_t offset) const;
  std::optional<Value> readVariable(std::uint32_t offset, int bytes);
  Causes whyUnknown(int bank, std::uint32_t offset);

  const Listing& listing_;
  const Kernel& kernel_;
  Reasons& reasons_;
  Buffers& buffers_;
  ConstantBank launch_;
  /// The marks of the words in bank 0 that are only taken for granted, or that point to buffers.
  std::map<std::uint32_t, Causes> premises_;
  /// The buffers whose addresses bank 4 holds, by their offsets there.
  std::map<std::uint32_t, BufferId> addresses_;
  std::optional<std::uint32_t> sharedWindowOffset_;
  std::uint32_t localWindowOffset_ = 0;
};

}  // namespace bankscope::sass
