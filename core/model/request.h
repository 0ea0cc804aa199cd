#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "model/arch.h"
#include "model/lanes.h"
#include "model/op.h"

namespace bankscope {

/// A byte's place in a block's shared memory.
using Address = std::uint32_t;

/// Where a 16-byte `cp.async.cg` reads in global memory.
struct CopySource {
  /// The lanes that read. Any other active lane only writes zeros.
  LaneMask lanes = 0;
  /// Each of those lanes' byte, counted from a 128-byte boundary. The others' are 0.
  std::array<std::uint32_t, warpLanes> offset{};

  /// Counts real addresses from the line of the lowest. There is no source if one is misaligned, or if they lie
  /// gigabytes apart.
  static std::shared_ptr<const CopySource> of(LaneMask lanes, const std::array<std::uint64_t, warpLanes>& addresses);

  auto operator<=>(const CopySource&) const = default;
};

/// One warp-wide shared-memory instruction.
struct Request {
  Op op = Op::Load;
  /// The bytes that each lane accesses.
  int bytes = 4;
  LaneMask active = 0;
  /// An inactive lane's address is 0, so that equal requests compare equal.
  std::array<Address, warpLanes> address{};
  /// It is null unless this is a copy that bypasses the cache, and its global addresses are known.
  std::shared_ptr<const CopySource> source;

  void place(int lane, Address at) {
    active |= laneBit(lane);
    address[lane] = at;
  }
  void switchOff(int lane) {
    active &= ~laneBit(lane);
    address[lane] = 0;
  }

  bool operator==(const Request& other) const {
    return op == other.op && bytes == other.bytes && active == other.active && address == other.address &&
           (source == other.source || (source && other.source && *source == *other.source));
  }
};

struct RequestHash {
  std::size_t operator()(const Request& request) const;
};

/// The lanes whose addresses the operation reads. That is all of them, except that ldmatrix and stmatrix read eight for
/// each matrix.
LaneMask addressedLanes(Op op);

/// The lanes that the hardware serves.
inline LaneMask servedLanes(const Request& request) { return request.active & addressedLanes(request.op); }

/// A warp executes ldmatrix and stmatrix whole, so no GPU can issue one that lacks an address.
inline bool lacksMatrixLanes(const Request& request) {
  return matricesOf(request.op) > 0 && servedLanes(request) != addressedLanes(request.op);
}

/// Whether two active lanes have the same address.
bool someShareAnAddress(const Request& request);

/// The oldest capability that has the instruction.
Capability firstWith(Op op, int bytes);

/// Why this GPU has no such instruction, if it has none.
std::optional<std::string> whyUnavailable(Op op, int bytes, const Arch& arch);

/// Why this GPU could not issue the request, if it could not. The model takes only requests that pass.
std::optional<std::string> whyInvalid(const Request& request, const Arch& arch);

}  // namespace bankscope
