#include "script/builtins/atomics.h"

#include "model/phases.h"

// The rules were read from the SASS that nvcc 13.0 makes for sm_75, sm_80, sm_90 and sm_120.

namespace bankscope::script {
namespace {

bool isConstant(const Value& value, std::uint32_t bits) {
  return value.isUniform() && value.form.isConstant() && static_cast<std::uint32_t>(value.bits) == bits;
}

bool addsOne(const Atomic& atomic) {
  if (atomic.kind == AtomicKind::Add) return isConstant(atomic.operand, 1);
  return (atomic.kind == AtomicKind::Sub || atomic.kind == AtomicKind::Inc) && isConstant(atomic.operand, ~0U);
}

/// Where all lanes have one address, ptxas may have them combine their operands, so that one lane issues the atomic.
Combining combiningOf(const Atomic& atomic, const Arch& arch) {
  using enum AtomicKind;
  const bool sums = atomic.kind == Add || atomic.kind == Sub || addsOne(atomic);
  if (!sums && (atomic.isResultUsed || atomic.kind == Exch || atomic.kind == Inc || atomic.kind == Dec))
    return Combining::Never;
  // Equal operands need only a count of the lanes. Others take a reduction, which is one instruction from 8.0. Before
  // that, and for the scan that gives each lane its result, it takes shuffles of a whole warp.
  const bool reduces = !atomic.isResultUsed && arch.capability >= Capability{8, 0};
  return atomic.operand.isAlike() || reduces ? Combining::Always : Combining::InFullWarps;
}

}  // namespace

void issueAtomic(Machine& machine, const Value& place, const Atomic& atomic, const Expr& at) {
  Issuer& issuer = machine.memory.issuer;
  const Arch& arch = machine.memory.allocator.arch();
  Access access{.op = atomic.kind == AtomicKind::Cas ? Op::AtomicCas : Op::Atomic, .bytes = atomic.bytes > 4 ? 8 : 4};
  const bool movesBits = atomic.kind == AtomicKind::Exch || atomic.kind == AtomicKind::Cas;
  if (movesBits ? atomic.bytes < 4 : !atomic.isInteger || atomic.bytes != 4) {
    // Shared memory lacks this atomic, so it becomes a load and a loop around compare-and-swap.
    Value watched = place;
    watched.isVolatile = true;
    issuer.issue(watched, {.op = Op::Load, .bytes = access.bytes, .estimate = true}, at);
    access.op = Op::AtomicCas;
    access.estimate = true;
  } else if (addsOne(atomic) && !atomic.isResultUsed && !atomic.isSignedPtx && incrementBroadcasts(arch)) {
    access.op = Op::AtomicInc;
  } else if (!movesBits && place.isUniform()) {
    access.combining = combiningOf(atomic, arch);
  }
  // No rule is known for the 16-byte exchanges of 9.0.
  access.estimate |= atomic.bytes > 8;
  issuer.issue(place, access, at);
}

}  // namespace bankscope::script
