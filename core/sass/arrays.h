#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sass/listing.h"

// Machine code has only addresses. The PTX names the arrays, and the source gives them their shapes.

namespace bankscope::sass {

/// A kernel's shared memory, as the compiler laid it out.
struct Allocation {
  /// They have names, places and sizes, but no shapes. If the PTX is missing, or does not add up to the cubin's size,
  /// there is only one, of all the static memory.
  std::vector<SharedArray> arrays;
  /// It is false only if the PTX shows that the kernel uses no dynamic memory.
  bool mayBeDynamic = true;
  std::string dynamicName = "dynamic";
  Address dynamicBase = 0;
};

Allocation allocationOf(const Listing& listing, const Kernel& kernel);

/// Adds the dynamic memory to the static arrays, and gives each the shape of the declared array that it matches.
std::vector<SharedArray> arraysOf(const Allocation& allocation, std::uint32_t dynamicBytes,
                                  std::span<const SharedArray> declared);

/// The array that holds those bytes. An access of that width may reach into the padding after it.
std::optional<ArrayId> arrayHolding(std::span<const SharedArray> arrays, Address begin, Address end, int width);

/// Makes each array that has no shape a flat one, of elements as wide as the narrowest access to it.
void guessElements(std::span<SharedArray> arrays, std::span<const Site> sites);

}  // namespace bankscope::sass
