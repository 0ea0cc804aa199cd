#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "model/arch.h"
#include "model/lanes.h"
#include "model/op.h"

namespace bankscope {

/// A byte's place in a block's shared memory.
using Address = std::uint32_t;

/// One warp-wide shared-memory instruction.
struct Request {
  Op op = Op::Load;
  /// The bytes that each lane accesses.
  int bytes = 4;
  LaneMask active = 0;
  /// An inactive lane's address is 0, so that equal requests compare equal.
  std::array<Address, warpLanes> address{};

  void place(int lane, Address at) {
    active |= laneBit(lane);
    address[lane] = at;
  }
  void switchOff(int lane) {
    active &= ~laneBit(lane);
    address[lane] = 0;
  }

  bool operator==(const Request&) const = default;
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
