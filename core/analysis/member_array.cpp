#include "analysis/member_array.h"

namespace bankscope {

SharedArray innermostArrayOf(const Trace& trace, const Site& site, const Request& request) {
  const SharedArray& declared = trace.arrays[*site.array];
  SharedArray array = declared;
  const auto holdsRequest = [&](const Field& field) {
    bool holds = true;
    for (const int lane : LanesOf(servedLanes(request)))
      holds &= request.address[lane] - array.base - field.offset < field.bytes;
    return holds;
  };
  while (array.extents.empty()) {
    std::optional<Field> member;
    for (const Field& field : array.fields) {
      // The members of a union overlap, so there the one that the access names wins.
      if (holdsRequest(field) && (!member || site.text.find('.' + field.name) != std::string::npos)) member = field;
    }
    if (!member) return declared;
    array.name += '.' + member->name;
    array.base += member->offset;
    array.bytes = member->bytes;
    array.elementType.clear();
    array.elementBytes = member->extents.empty() ? member->bytes : member->elementBytes;
    array.extents = std::move(member->extents);
    array.fields = std::move(member->fields);
  }
  return array;
}

}  // namespace bankscope
