#include "sass/reasons.h"

#include <fmt/format.h>

namespace bankscope::sass {
namespace {

/// The other bits are kept for parameters, which the user can do something about.
constexpr std::size_t mostInstructionReasons = 8;

}  // namespace

Causes Reasons::nextBit() { return usedBits_ < 64 ? Causes{1} << usedBits_++ : cause::other; }

Causes Reasons::ofParameter(int place, std::uint32_t offset) {
  // A large struct must leave bits for the other parameters.
  constexpr int mostBitsUsed = 50;
  const bool isPart = isUnnamedStruct(place) && (usedBits_ < mostBitsUsed || parameters_.contains({place, offset}));
  Causes& bit = parameters_[{place, isPart ? std::optional(offset) : std::nullopt}];
  if (bit == 0) bit = nextBit();
  return bit;
}

Causes Reasons::ofContents(std::uint32_t id, const Buffer& buffer) {
  constexpr std::size_t mostNamed = 10;
  if (const auto found = contents_.find(id); found != contents_.end()) return found->second.second;
  if (contents_.size() == mostNamed || usedBits_ == 64) return 0;
  return (contents_[id] = {buffer, nextBit()}).second;
}

std::vector<Buffer> Reasons::buffersIn(Causes causes) const {
  std::vector<Buffer> buffers;
  for (const auto& [id, contents] : contents_) {
    if ((causes & contents.second) != 0) buffers.push_back(contents.first);
  }
  return buffers;
}

Causes Reasons::ofInstruction(const ListedInstruction& instruction) {
  for (const auto& [listed, bit] : instructions_) {
    if (listed == &instruction) return bit;
  }
  if (instructions_.size() == mostInstructionReasons) return cause::other;
  return instructions_.emplace_back(&instruction, nextBit()).second;
}

std::vector<int> Reasons::parametersIn(Causes causes) const {
  std::vector<int> places;
  for (const auto& [part, bit] : parameters_) {
    if ((causes & bit & ~cause::other) != 0) places.push_back(part.first);
  }
  return places;
}

std::string_view Reasons::nameOf(std::size_t place) const {
  return place < call_.arguments.size() ? std::string_view(call_.arguments[place].name) : std::string_view();
}

std::string Reasons::explanationOf(int place, std::optional<std::uint32_t> offset) const {
  if (!nameOf(place).empty())
    return fmt::format("the argument '{0}'; give it a value with arg({0}, ...)", nameOf(place));
  if (!isUnnamedStruct(place))
    return fmt::format("parameter {0}, counting from 0; give it a value with arg({0}, ...)", place);
  return fmt::format("a part of parameter {0}, counting from 0; give it a value with arg({0}+{1}, ...)", place,
                     offset ? std::to_string(*offset) : "OFFSET");
}

std::string Reasons::explanationOf(Causes causes) const {
  // No argument would make up for missing data, so that is said first.
  if (const std::vector<Buffer> buffers = buffersIn(causes); !buffers.empty()) {
    return fmt::format("data from {} memory; give it with data({}, {}...)",
                       (causes & cause::data) != 0 ? "global" : "constant", buffers.front().name,
                       buffers.front().type || !nameOf(0).empty() ? "" : "TYPE, ");
  }
  if ((causes & cause::data) != 0) return "data from global memory";
  for (const auto& [part, bit] : parameters_) {
    if ((causes & bit & ~cause::other) != 0) return explanationOf(part.first, part.second);
  }
  for (const auto& [listed, bit] : instructions_) {
    if ((causes & bit & ~cause::other) != 0) return fmt::format("{}, whose result is not worked out", quoted(*listed));
  }
  if ((causes & cause::order) != 0) return "the order in which threads reach memory";
  if ((causes & cause::constant) != 0) return "a constant that is filled in only when the kernel is launched";
  if ((causes & cause::hardware) != 0) return "the clock, or on where the GPU runs the block";
  if ((causes & cause::other) != 0) return "an instruction whose result is not worked out";
  return "a value that nothing has written";
}

std::string quoted(const ListedInstruction& instruction) {
  return fmt::format("'{}' at {:#x}", instruction.text, instruction.pc);
}

}  // namespace bankscope::sass
