#pragma once

#include <tl/expected.hpp>

#include "pipeline/analysis.h"
#include "pipeline/machine_code.h"
#include "script/handover.h"

namespace bankscope {

/// Runs the machine code with the handover's launch, and sets the source reader's count of the same launch beside it.
/// `handover` is what `readHandover` gave for a script with these options. If there is no machine code, the reading as
/// compiled is broken and says why.
Analysis exactAnalysis(Handover handover, const ScriptOptions& options, tl::expected<MachineCode, BuildFailure> code,
                       const std::stop_token& stop = {});

}  // namespace bankscope
