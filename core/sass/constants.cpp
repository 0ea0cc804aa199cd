#include "sass/constants.h"

#include <fmt/format.h>

#include "sass/local_memory.h"
#include "sass/scanning.h"
#include "trace/kernel_name.h"

namespace bankscope::sass {
namespace {

/// Where the driver puts things in bank 0.
struct DriverLayout {
  /// `blockDim`, and then `gridDim`.
  std::uint32_t shapes = 0;
  std::uint32_t localWindow = 0;
  std::uint32_t stackPointer = 0;
  std::uint32_t dynamicBytes = 0;
};

constexpr DriverLayout turingLayout{.shapes = 0, .localWindow = 0x20, .stackPointer = 0x28, .dynamicBytes = 0x2c};
constexpr DriverLayout blackwellLayout{
    .shapes = 0x360, .localWindow = 0x2f8, .stackPointer = 0x37c, .dynamicBytes = 0x2ac};
/// From 9.0 it is a special register instead.
constexpr std::uint32_t turingSharedWindow = 0x18;

/// For each parameter in a mangled name, whether it is a pointer.
std::vector<bool> pointersInSignature(const std::string& symbol) {
  std::vector<bool> pointers;
  for (const std::string& type : KernelName::of(symbol).parameters.value_or(std::vector<std::string>()))
    pointers.push_back(type.ends_with('*'));
  return pointers;
}

/// The same from the PTX, which serves where a name is not mangled.
std::vector<bool> pointersInPtx(std::string_view ptx, const std::string& symbol) {
  takeUntil(ptx, fmt::format(".entry {}(", symbol));
  std::vector<bool> pointers;
  for (ptx = takeUntil(ptx, ")"); !ptx.empty();) pointers.push_back(contains(takeUntil(ptx, ","), ".ptr"));
  return pointers;
}

}  // namespace

Constants::Constants(const Listing& listing, const Kernel& kernel, const KernelCall& call, Reasons& reasons)
    : kernel_(kernel), userConstants_(listing.userConstants), reasons_(reasons) {
  const DriverLayout layout = listing.arch.capability >= Capability{10, 0} ? blackwellLayout : turingLayout;
  std::uint32_t offset = layout.shapes;
  for (const std::uint32_t extent : {call.block.x, call.block.y, call.block.z, call.grid.x, call.grid.y, call.grid.z}) {
    put(offset, extent, 4);
    offset += 4;
  }
  put(layout.stackPointer, LocalMemory::top, 4);
  if (call.dynamicBytes) put(layout.dynamicBytes, *call.dynamicBytes, 4);
  localWindowOffset_ = layout.localWindow;
  put(localWindowOffset_, std::uint64_t{localWindowWord} << 32, 8);
  if (listing.arch.capability < Capability{9, 0}) {
    sharedWindowOffset_ = turingSharedWindow;
    put(turingSharedWindow, std::uint64_t{sharedWindowWord} << 32, 8);
  }
  putParameters(listing, call);
}

void Constants::put(std::uint32_t offset, std::uint64_t value, std::uint32_t bytes) {
  if (launch_.size() < offset + bytes) launch_.resize(offset + bytes);
  for (std::uint32_t byte = 0; byte < bytes; ++byte) launch_[offset + byte] = value >> 8 * byte;
}

void Constants::putParameters(const Listing& listing, const KernelCall& call) {
  // A narrow parameter is read as a whole word, with the padding after it.
  for (const Parameter& parameter : kernel_.parameters) {
    const std::uint32_t end = kernel_.parameterBase + parameter.offset + parameter.bytes;
    put(end, 0, -end % 4);
  }
  std::vector<bool> pointers = pointersInSignature(kernel_.symbol);
  if (pointers.size() != kernel_.parameters.size()) pointers = pointersInPtx(listing.ptx, kernel_.symbol);
  pointers.resize(kernel_.parameters.size());
  for (std::size_t place = 0; place < kernel_.parameters.size(); ++place) {
    const Parameter& parameter = kernel_.parameters[place];
    const std::uint32_t start = kernel_.parameterBase + parameter.offset;
    const ConstantBank& given = place < call.arguments.size() ? call.arguments[place].bytes : ConstantBank();
    for (std::size_t byte = 0; byte < parameter.bytes; ++byte) {
      launch_[start + byte] = byte < given.size() ? given[byte] : std::nullopt;
    }
    // Each pointer gets a buffer of its own, aligned as cudaMalloc's are. Tests for null and for alignment then go the
    // usual way.
    if (pointers[place] && parameter.bytes == 8 && given.empty()) put(start, (0x10000 + place * 0x100) << 32, 8);
  }
}

Causes Constants::windowAt(std::uint32_t offset) const {
  if (offset / 8 * 8 == sharedWindowOffset_) return cause::sharedWindow;
  return offset / 8 * 8 == localWindowOffset_ ? cause::localWindow : 0;
}

Causes Constants::whyUnknown(int bank, std::uint32_t offset) {
  for (std::size_t place = 0; bank == 0 && place < kernel_.parameters.size(); ++place) {
    const Parameter& parameter = kernel_.parameters[place];
    if (offset - kernel_.parameterBase - parameter.offset < parameter.bytes) {
      return reasons_.ofParameter(static_cast<int>(place));
    }
  }
  return cause::constant;
}

Constants::Value Constants::read(int bank, std::uint32_t offset, int bytes) {
  if (bank != 0 && bank != 2 && bank != 3) return {.causes = cause::constant};
  const ConstantBank& others = bank == 2 ? kernel_.ownConstants : userConstants_;
  const ConstantBank& contents = bank == 0 ? launch_ : others;
  std::uint32_t value = 0;
  for (int byte = 0; byte < bytes; ++byte) {
    const std::uint32_t at = offset + byte;
    if (at >= contents.size() || !contents[at]) return {.causes = whyUnknown(bank, at)};
    value |= std::uint32_t{*contents[at]} << 8 * byte;
  }
  return {value, bank == 0 ? windowAt(offset) : 0};
}

}  // namespace bankscope::sass
