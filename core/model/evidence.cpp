#include "model/evidence.h"

#include <array>

namespace bankscope {
namespace {

constexpr Capability h100{9, 0};
constexpr Capability rtx4090{8, 9};

bool isReported(Capability capability) { return capability.majorVersion == 7 || capability.majorVersion == 8; }

}  // namespace

std::string_view nameOf(Evidence evidence) {
  constexpr std::array<std::string_view, 4> names{"verified", "reported", "documented", "assumed"};
  return names[static_cast<std::size_t>(evidence)];
}

Evidence evidenceFor(Op op, int bytes, const Arch& arch) {
  if (arch.capability == h100 || arch.capability == rtx4090) return Evidence::Verified;
  if (isReported(arch.capability)) return Evidence::Reported;
  // The guides of 1.x to 3.x describe 8-byte accesses too; later ones stop at 4.
  const int documentedBytes = arch.generation == Generation::Modern ? 4 : 8;
  return isLoadOrStore(op) && bytes <= documentedBytes ? Evidence::Documented : Evidence::Assumed;
}

Evidence evidenceForCopies(const Arch& arch) {
  return arch.capability == h100 ? Evidence::Verified : Evidence::Assumed;
}

std::string_view evidenceNote(const Arch& arch) {
  if (arch.capability == h100) return "Hardware counters of an H100 agree on 4,141 patterns.";
  if (arch.capability == rtx4090) return "77 public profiler records of an RTX 4090 agree (full warps only).";
  if (isReported(arch.capability)) {
    return "Described on NVIDIA's forum for 7.0 to 7.5, and fits published V100 and A100 timings. A T4 reportedly "
           "takes twice the cycles.";
  }
  if (arch.generation == Generation::Modern) {
    return "The programming guide documents accesses up to 4 bytes; the rest is assumed to be as on an H100.";
  }
  return "From the programming guide of its day, read our own way where it is silent. Never measured.";
}

}  // namespace bankscope
