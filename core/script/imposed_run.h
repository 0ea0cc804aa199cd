#pragma once

#include <vector>

#include "trace/data.h"

namespace bankscope {

/// What grading sets for a run, beyond what flags can. Such a run is of one block, and makes no further ones for notes.
struct ImposedRun {
  /// It takes the place of all the script's own data. Its formulas are compiled, so no constant of the script's can
  /// change them.
  std::vector<DataSetting> data;
  /// The block's budget.
  std::int64_t steps = 0;
};

}  // namespace bankscope
