#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace bankscope {

struct Capability {
  int majorVersion = 0;
  int minorVersion = 0;

  auto operator<=>(const Capability&) const = default;
};

/// "9.0"
std::string dottedName(Capability capability);
/// "sm_90"
std::string smName(Capability capability);

/// The capabilities that share one set of bank rules: 1.x, 2.x, 3.x, and 5.0 and later.
enum class Generation : std::uint8_t { Tesla, Fermi, Kepler, Modern };

struct Capacity {
  int multiprocessorBytes = 0;
  int blockBytes = 0;
  /// A block's shared memory is rounded up to this.
  int allocationUnit = 0;
  /// The shared memory that the system reserves for each block, besides the block's own.
  int reservedBytes = 0;
  int multiprocessorThreads = 0;
  int multiprocessorBlocks = 0;
  int blockThreads = 0;

  bool operator==(const Capacity&) const = default;
};

/// A block that needs more shared memory than this must allocate it dynamically, and opt in.
inline constexpr int staticSharedLimit = 48 * 1024;

struct Arch {
  Capability capability;
  /// "Hopper"
  std::string_view family;
  /// Well-known cards of this capability, separated by ", ".
  std::string_view cards;
  Generation generation = Generation::Modern;
  Capacity capacity;
  int banks = 32;
  /// The bytes of one word: 4, or 8 in Kepler's 8-byte mode.
  int bankBytes = 4;
  /// The target was named for one chip alone, as sm_90a is. That lifts `staticSharedLimit`.
  bool specific = false;
  /// The target was named for a family of chips, as sm_100f is. That only defines a macro.
  bool familySpecific = false;

  /// The bytes in one row of the banks, after which bank 0 comes again.
  int rowBytes() const { return banks * bankBytes; }
  int bankOf(std::uint32_t byte) const { return static_cast<int>(byte / bankBytes % banks); }

  bool operator==(const Arch&) const = default;
};

/// Every capability, oldest first.
std::span<const Arch> allArchs();

/// The default is sm_90.
const Arch& defaultArch();

std::optional<Arch> archOf(Capability capability);

/// Takes "sm_90", "sm_90a", "compute_90", "9.0", a card such as "H100" or "RTX 4090", or a family such as "Hopper". A
/// card may be named as nvidia-smi prints it: "NVIDIA A100-SXM4-40GB".
std::optional<Arch> archNamed(std::string_view name);

/// Returns the same GPU with another bank width. Only 3.x can change it, so others come back unchanged.
Arch withBankBytes(Arch arch, int bankBytes);

}  // namespace bankscope
