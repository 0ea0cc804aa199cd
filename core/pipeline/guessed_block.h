#pragma once

#include "analysis/report.h"

namespace bankscope {

/// What goes wrong in a block of the wrong shape says nothing about the kernel. So if the reading's block is a guess,
/// this turns its bugs into notes, marks its sites as assumed, and marks it as not complete.
void discountGuessedBlock(Reading& reading);

}  // namespace bankscope
