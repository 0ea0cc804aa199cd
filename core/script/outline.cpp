#include "script/outline.h"

#include <algorithm>

#include <fmt/format.h>

namespace bankscope {

MissingOutline missingData(std::string name, SourceRange use, std::optional<ScalarType> element,
                           std::optional<std::int64_t> highest, bool mayBeNull) {
  // Where nothing shows the range, that of a warp is small enough for most arrays and loops.
  const bool isReal = element && element->isReal();
  const std::int64_t most =
      std::min(highest.value_or(warpLanes - 1), element && !isReal ? highestOf(*element) : 1 << 30);
  // A parameter of machine code may have no type.
  const bool needsType = !element && !name.empty() && name.front() >= '0' && name.front() <= '9';
  const std::string type = needsType ? "int, " : "";
  // Real numbers are mostly scaled to an index, so they stay below 1.
  const std::string random = isReal ? "random(0, 0.999)" : fmt::format("{}random(0, {})", type, most);
  MissingOutline missing{MissingOutline::Kind::Data, std::move(name), use, mayBeNull ? "nullptr" : random};
  missing.choices = {{"Random", random},
                     {"All equal", type + "0"},
                     {"Ascending", isReal ? "i % 1024 / 1024.0" : fmt::format("{}i % {}", type, most + 1)}};
  if (mayBeNull) missing.choices.emplace_back("Null", "nullptr");
  return missing;
}

}  // namespace bankscope
