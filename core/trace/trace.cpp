#include "trace/trace.h"

#include <algorithm>

#include <fmt/format.h>

namespace bankscope {

Location Trace::locationOf(RequestId request) const {
  Location location = siteOf(request).location;
  if (const std::optional<CallId> call = requests[request].call.get()) location.caller = call;
  return location;
}

bool Trace::isCutShort() const {
  const auto isLimit = [](const Diagnostic& each) { return each.code == DiagnosticCode::Limit; };
  return std::ranges::any_of(diagnostics, isLimit) && !requests.empty();
}

std::string shapeText(Dim3 shape) {
  if (shape.z > 1) return fmt::format("{} × {} × {}", shape.x, shape.y, shape.z);
  return shape.y > 1 ? fmt::format("{} × {}", shape.x, shape.y) : std::to_string(shape.x);
}

std::string threadName(Dim3 block, int thread) {
  const std::uint32_t row = thread / block.x;
  if (block.z > 1) return fmt::format("thread ({}, {}, {})", thread % block.x, row % block.y, row / block.y);
  return block.y > 1 ? fmt::format("thread ({}, {})", thread % block.x, row) : fmt::format("thread {}", thread);
}

std::string loopValuesOf(const Trace& trace, RequestId request) {
  std::string values;
  for (auto id = trace.requests[request].iteration.get(); id; id = trace.iterations[*id].outer) {
    const Iteration& iteration = trace.iterations[*id];
    values = fmt::format("{} = {}{}{}", trace.loopVariables[iteration.variable], iteration.value,
                         values.empty() ? "" : ", ", values);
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

std::vector<bool> arraysWithUnseenStores(const Trace& trace) {
  std::vector<bool> unseen;
  unseen.reserve(trace.arrays.size());
  for (const SharedArray& array : trace.arrays) unseen.push_back(array.unknownStores);
  for (const Site& site : trace.sites) {
    if (!writesMemory(site.op) || site.unknownRequests == 0) continue;
    if (!site.array) return std::vector<bool>(trace.arrays.size(), true);
    unseen[*site.array] = true;
  }
  // Arrays carved from the dynamic allocation may overlap.
  bool anyDynamic = false;
  for (ArrayId id = 0; id < trace.arrays.size(); ++id)
    anyDynamic = anyDynamic || (trace.arrays[id].dynamic && unseen[id]);
  for (ArrayId id = 0; id < trace.arrays.size(); ++id)
    unseen[id] = unseen[id] || (trace.arrays[id].dynamic && anyDynamic);
  return unseen;
}

}  // namespace bankscope
