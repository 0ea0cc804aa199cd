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

}  // namespace bankscope::sass
