#include "sass/constants.h"

#include <algorithm>

#include "sass/local_memory.h"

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

}  // namespace

Constants::Constants(const Listing& listing, const Kernel& kernel, const KernelCall& call, Reasons& reasons,
                     Buffers& buffers)
    : listing_(listing), kernel_(kernel), reasons_(reasons), buffers_(buffers) {
  const DriverLayout layout = listing.arch.capability >= Capability{10, 0} ? blackwellLayout : turingLayout;
  std::uint32_t offset = layout.shapes;
  for (const std::uint32_t extent : {call.block.x, call.block.y, call.block.z, call.grid.x, call.grid.y, call.grid.z}) {
    put(offset, extent, 4);
    offset += 4;
  }
  for (std::uint32_t axis = 0; !call.isGridGiven && axis < 3; ++axis)
    premises_[layout.shapes + 12 + 4 * axis] = cause::defaultGrid;
  put(layout.stackPointer, LocalMemory::top, 4);
  if (call.dynamicBytes) put(layout.dynamicBytes, *call.dynamicBytes, 4);
  localWindowOffset_ = layout.localWindow;
  put(localWindowOffset_, std::uint64_t{localWindowWord} << 32, 8);
  if (listing.arch.capability < Capability{9, 0}) {
    sharedWindowOffset_ = turingSharedWindow;
    put(turingSharedWindow, std::uint64_t{sharedWindowWord} << 32, 8);
  }
  putParameters(call);
  putPointers();
}

void Constants::put(std::uint32_t offset, std::uint64_t value, std::uint32_t bytes) {
  if (launch_.size() < offset + bytes) launch_.resize(offset + bytes);
  for (std::uint32_t byte = 0; byte < bytes; ++byte) launch_[offset + byte] = value >> 8 * byte;
}

void Constants::putParameters(const KernelCall& call) {
  // A narrow parameter is read as a whole word, with the padding after it.
  for (const Parameter& parameter : kernel_.parameters) {
    const std::uint32_t end = kernel_.parameterBase + parameter.offset + parameter.bytes;
    put(end, 0, -end % 4);
  }
  for (std::size_t place = 0; place < kernel_.parameters.size(); ++place) {
    const Parameter& parameter = kernel_.parameters[place];
    const std::uint32_t start = kernel_.parameterBase + parameter.offset;
    const ConstantBank& given = place < call.arguments.size() ? call.arguments[place].bytes : ConstantBank();
    for (std::size_t byte = 0; byte < parameter.bytes; ++byte) {
      launch_[start + byte] = byte < given.size() ? given[byte] : std::nullopt;
    }
  }
}

void Constants::putPointers() {
  for (const auto& [pointer, id] : buffers_.ofParameters()) {
    const std::uint32_t start = kernel_.parameterBase + kernel_.parameters[pointer.place].offset + pointer.offset;
    // A pointer is taken to be aligned as cudaMalloc's are, and not null. Its lowest two bytes say both.
    put(start, Buffers::addressOf(id), buffers_.hasAddresses() ? 8 : 2);
    premises_[start] = buffers_.marksOf(id);
    if (buffers_.hasAddresses()) premises_[start + 4] = buffers_.marksOf(id);
  }
  for (const ConstantVariable& variable : listing_.deviceVariables) {
    if (const auto id = buffers_.ofVariable(variable.symbol))
      addresses_[static_cast<std::uint32_t>(variable.offset)] = *id;
  }
}

Causes Constants::bufferAt(int bank, std::uint32_t offset) const {
  if (bank == 4) return readAddress(offset).causes & cause::buffers;
  const auto premise = bank == 0 ? premises_.find(offset) : premises_.end();
  return premise != premises_.end() ? premise->second & cause::buffers : 0;
}

Constants::Value Constants::readAddress(std::uint32_t offset) const {
  const auto found = addresses_.find(offset / 8 * 8);
  if (found == addresses_.end()) return {.causes = cause::constant};
  // A variable may lie at any multiple of its own alignment, so its address is good only for finding its data.
  return {.bits = static_cast<Word>(Buffers::addressOf(found->second) >> 8 * (offset % 8)),
          .isKnown = buffers_.isTracked(),
          .causes = buffers_.marksOf(found->second) | (buffers_.isTracked() ? 0 : cause::constant)};
}

/// Reads a `__constant__` variable, unless it is to keep its initializer.
std::optional<Constants::Value> Constants::readVariable(std::uint32_t offset, int bytes) {
  const auto& variables = listing_.constantVariables;
  const auto after = std::ranges::upper_bound(variables, offset, {}, &ConstantVariable::offset);
  const auto id = after != variables.begin() ? buffers_.ofVariable(std::prev(after)->symbol) : std::nullopt;
  const bool isInitialised = offset < listing_.userConstants.size() && listing_.userConstants[offset];
  if (!id || (isInitialised && !buffers_.memory().hasData(*id))) return std::nullopt;
  const Pairs address = Pairs::all(Buffers::addressOf(*id) + offset - std::prev(after)->offset);
  const Words word = buffers_.load(address, bytes, 1, /*certain=*/0, 0);
  return Value{.bits = word.of[0],
               .isKnown = word.known != 0,
               .causes = word.known != 0 ? 0 : (word.causes & ~cause::data) | cause::constant};
}

Causes Constants::windowAt(std::uint32_t offset) const {
  if (offset / 8 * 8 == sharedWindowOffset_) return cause::sharedWindow;
  return offset / 8 * 8 == localWindowOffset_ ? cause::localWindow : 0;
}

Causes Constants::whyUnknown(int bank, std::uint32_t offset) {
  for (std::size_t place = 0; bank == 0 && place < kernel_.parameters.size(); ++place) {
    const Parameter& parameter = kernel_.parameters[place];
    if (offset - kernel_.parameterBase - parameter.offset < parameter.bytes) {
      return reasons_.ofParameter(static_cast<int>(place), offset - kernel_.parameterBase - parameter.offset);
    }
  }
  return cause::constant;
}

Constants::Value Constants::read(int bank, std::uint32_t offset, int bytes) {
  if (bank != 0 && bank != 2 && bank != 3) return bank == 4 ? readAddress(offset) : Value{.causes = cause::constant};
  const bool mayHaveData =
      bank == 3 && (buffers_.isTracked() || offset >= listing_.userConstants.size() || !listing_.userConstants[offset]);
  if (const std::optional<Value> given = mayHaveData ? readVariable(offset, bytes) : std::nullopt) return *given;
  const ConstantBank& others = bank == 2 ? kernel_.ownConstants : listing_.userConstants;
  const ConstantBank& contents = bank == 0 ? launch_ : others;
  Value read{.causes = bank == 3 ? cause::initialiser : 0};
  if (bank == 0) {
    const auto premise = premises_.find(offset);
    read.causes = windowAt(offset) | (premise != premises_.end() ? premise->second : 0);
  }
  for (int byte = 0; byte < bytes; ++byte) {
    const std::uint32_t at = offset + byte;
    if (at >= contents.size() || !contents[at]) {
      read.causes |= whyUnknown(bank, at);
      read.isHalfKnown = byte >= 2;
      return read;
    }
    read.bits |= std::uint32_t{*contents[at]} << 8 * byte;
  }
  read.isKnown = true;
  return read;
}

}  // namespace bankscope::sass
