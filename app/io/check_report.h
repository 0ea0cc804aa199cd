#pragma once

#include <iosfwd>

#include "gpu/rule_check.h"

namespace bankscope::io {

/// Prints plain text to attach to a bug report. Its last lines are patterns that `measure` accepts.
void printCheckReport(std::ostream& stream, const GpuCheck& check);

void printCheckJson(std::ostream& stream, const GpuCheck& check);

}  // namespace bankscope::io
