#pragma once

#include <stop_token>

#include "analysis/report.h"

namespace bankscope {

/// Adds the bugs of the grid's last block that the report on another block lacks, each worded to say so. Both traces
/// must number their files alike.
void addBugsOfLastBlock(Report& report, const Trace& lastBlock, const std::stop_token& stop);

}  // namespace bankscope
