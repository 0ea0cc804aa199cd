#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "estimate/instruction.h"
#include "estimate/placement.h"
#include "estimate/rewriter.h"

namespace bankscope::estimate {

/// nvcc merges twice, by different rules.
enum class MergeStage : std::uint8_t {
  /// NVVM merges accesses of any width, and trusts the declared alignment. It moves an access past any other that
  /// cannot overlap it.
  Nvvm,
  /// ptxas merges into accesses of 4 bytes and up. It knows where the arrays lie, so it also merges across arrays. It
  /// moves a load only past other loads, and a store past nothing.
  Ptxas,
};

/// Merges a thread's neighbouring loads, or stores, into wider ones.
class Merger {
 public:
  Merger(const Trace& trace, std::span<const ArrayPlacement> placements, Rewriter& rewriter)
      : trace_(trace), placements_(placements), rewriter_(rewriter) {}

  /// The instructions must be one warp's, with no barrier among them.
  void run(std::span<Instruction> instructions, MergeStage stage);

 private:
  /// Accesses to different bytes of one aligned chunk that may all be moved together.
  struct Group {
    MemoryRange chunk;
    ByteMask wanted = 0;
    std::uint32_t size = 0;
    std::array<std::uint32_t, widestAccess> members{};
  };

  const ArrayPlacement& placementOf(const Instruction& instruction) const {
    return placements_[*trace_.sites[instruction.site].array];
  }
  void resolveConstant(Instruction& instruction) const;
  int chunkBytesFor(const Instruction& instruction) const;
  void add(std::uint32_t index, int chunkBytes);
  bool canJoin(const Group& group, std::uint32_t index) const;
  bool canHoist(std::uint32_t load, std::uint32_t to) const;
  bool canSink(const Group& stores, std::uint32_t to) const;
  void mergePiece(const Group& group, int first, int bytes);

  const Trace& trace_;
  std::span<const ArrayPlacement> placements_;
  Rewriter& rewriter_;
  std::span<Instruction> instructions_;
  MergeStage stage_ = MergeStage::Nvvm;
  std::vector<Group> groups_;
  std::vector<std::uint32_t> writes_;
};

}  // namespace bankscope::estimate
