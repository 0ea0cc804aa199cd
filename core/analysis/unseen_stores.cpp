#include "analysis/unseen_stores.h"

namespace bankscope {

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
