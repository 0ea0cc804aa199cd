#include "sass/parameters.h"

#include <algorithm>

#include <fmt/format.h>

#include "sass/scanning.h"
#include "trace/kernel_name.h"

namespace bankscope::sass {
namespace {

ParameterKind kindOfCppType(std::string_view type) {
  if (type.ends_with('*')) return ParameterKind::Pointer;
  if (type == "float" || type == "double") return ParameterKind::Real;
  consume(type, "unsigned ");
  constexpr auto integers = std::to_array<std::string_view>({"bool", "char", "short", "int", "long", "long long"});
  return std::ranges::count(integers, type) > 0 ? ParameterKind::Integer : ParameterKind::Unknown;
}

/// A `.u64` may be a pointer, and a `.b32` anything.
ParameterKind kindOfPtxParameter(std::string_view declaration) {
  if (contains(declaration, ".ptr")) return ParameterKind::Pointer;
  if (contains(declaration, ".f32") || contains(declaration, ".f64")) return ParameterKind::Real;
  return contains(declaration, ".u32") ? ParameterKind::Integer : ParameterKind::Unknown;
}

/// Takes a type such as "float const*".
Buffer bufferBehind(std::string_view type) {
  if (!type.ends_with('*')) return {};
  type.remove_suffix(1);
  if (type.ends_with(" volatile")) type.remove_suffix(9);
  const bool isConst = type.ends_with(" const");
  if (isConst) type.remove_suffix(6);
  return {.type = scalarTypeNamed(type), .isConst = isConst};
}

}  // namespace

std::vector<ParameterKind> parameterKindsOf(const Listing& listing, const Kernel& kernel) {
  std::vector<ParameterKind> kinds;
  for (const std::string& type : KernelName::of(kernel.symbol).parameters.value_or(std::vector<std::string>()))
    kinds.push_back(kindOfCppType(type));
  if (kinds.size() != kernel.parameters.size()) {
    kinds.clear();
    std::string_view ptx = listing.ptx;
    takeUntil(ptx, fmt::format(".entry {}(", kernel.symbol));
    for (ptx = takeUntil(ptx, ")"); !ptx.empty();) kinds.push_back(kindOfPtxParameter(takeUntil(ptx, ",")));
  }
  kinds.resize(kernel.parameters.size());
  return kinds;
}

std::vector<PointerParameter> pointersOf(const Listing& listing, const Kernel& kernel, const KernelCall& call) {
  std::vector<PointerParameter> pointers;
  const auto add = [&](const PointerParameter& pointer) {
    const auto isSame = [&](const PointerParameter& each) {
      return each.place == pointer.place && each.offset == pointer.offset;
    };
    const bool fits = pointer.place < kernel.parameters.size() && pointer.offset % 8 == 0 &&
                      pointer.offset + 8 <= kernel.parameters[pointer.place].bytes;
    if (fits && std::ranges::none_of(pointers, isSame)) pointers.push_back(pointer);
  };
  const auto addUndeclared = [&](std::uint32_t place, std::uint32_t offset, Buffer buffer) {
    const bool hasName = offset == 0 && place < call.arguments.size() && !call.arguments[place].name.empty() &&
                         kernel.parameters[place].bytes == 8;
    buffer.name = hasName ? call.arguments[place].name : std::to_string(place);
    if (offset != 0) buffer.name += fmt::format("+{}", offset);
    buffer.place = place;
    buffer.offset = offset;
    add({place, offset, std::move(buffer)});
  };
  const std::vector<std::string> types = KernelName::of(kernel.symbol).parameters.value_or(std::vector<std::string>());
  const auto bufferAt = [&](std::size_t place) {
    return types.size() == kernel.parameters.size() ? bufferBehind(types[place]) : Buffer{};
  };
  for (PointerParameter pointer : call.pointers) {
    // The compiler may know a type that the source reader does not.
    if (!pointer.buffer.type && pointer.place < kernel.parameters.size())
      pointer.buffer.type = bufferAt(pointer.place).type;
    add(pointer);
  }
  const std::vector<ParameterKind> kinds = parameterKindsOf(listing, kernel);
  for (std::uint32_t place = 0; place < kinds.size(); ++place) {
    if (kinds[place] == ParameterKind::Pointer) addUndeclared(place, 0, bufferAt(place));
  }
  for (const DataSetting& setting : call.data) {
    const auto named = std::ranges::find(call.arguments, setting.name, &Argument::name);
    const std::uint32_t place =
        setting.place.value_or(named != call.arguments.end() ? named - call.arguments.begin() : kinds.size());
    if (place < kinds.size() && kinds[place] == ParameterKind::Unknown) addUndeclared(place, setting.offset, {});
  }
  return pointers;
}

}  // namespace bankscope::sass
