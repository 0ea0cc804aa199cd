#include "trace/trace.h"

#include <algorithm>

#include <fmt/format.h>

namespace bankscope {

std::string loopValuesOf(const Trace& trace, RequestId request) {
  std::string values;
  for (auto id = trace.requests[request].loopStep; id; id = trace.loopSteps[*id].outer) {
    const LoopStep& step = trace.loopSteps[*id];
    values =
        fmt::format("{} = {}{}{}", trace.loopVariables[step.variable], step.value, values.empty() ? "" : ", ", values);
  }
  return values;
}

std::string elementNameAt(const SharedArray& array, Address byte) {
  const std::uint32_t offset = byte - array.base;
  std::uint32_t index = offset / array.elementBytes;
  std::string subscripts;
  for (std::size_t dimension = array.extents.size(); dimension-- > 0;) {
    const std::uint32_t extent = std::max(array.extents[dimension], 1U);
    subscripts.insert(0, fmt::format("[{}]", dimension == 0 ? index : index % extent));
    index /= extent;
  }
  const std::uint32_t within = offset % array.elementBytes;
  const auto field = std::ranges::find_if(
      array.fields, [&](const Field& each) { return within >= each.offset && within < each.offset + each.bytes; });
  return array.name + subscripts + (field == array.fields.end() ? "" : "." + field->name);
}

}  // namespace bankscope
