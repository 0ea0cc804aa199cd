#pragma once

#include <string_view>
#include <vector>

#include "sass/run.h"

namespace bankscope::test {

/// A listing of one kernel for sm_80 with 4 KiB of shared memory. Its instructions end in semicolons, and its labels in
/// colons. It has two parameters of four bytes, at c[0x0][0x160] and c[0x0][0x164].
sass::Listing assembled(std::string_view code);

/// Runs that code, with the thread's number in R0, four times that in R2, and data from global memory in R3.
sass::KernelRun runCode(std::string_view code, const sass::KernelCall& call = {});

/// Each lane's address in the last request, or -1 for a lane that is off.
std::vector<int> lastAddresses(const Trace& trace);
/// The lanes of each request in turn.
std::vector<LaneMask> masksOf(const Trace& trace);
/// Each diagnostic as "code: message".
std::vector<std::string> messagesOf(const Trace& trace);

}  // namespace bankscope::test
