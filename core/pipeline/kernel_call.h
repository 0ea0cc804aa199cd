#pragma once

#include <tl/expected.hpp>

#include "pipeline/machine_code.h"
#include "sass/run.h"
#include "script/handover.h"

namespace bankscope {

/// How a kernel of machine code is to be run.
struct PlannedCall {
  sass::KernelCall call;
  /// Nothing gives the block's shape, so the run proves no bug and its count is not complete.
  bool isBlockGuessed = false;
  std::vector<Diagnostic> notes;
  /// The integers that `arg` can set, each under the name that it takes.
  std::vector<ArgumentOutline> arguments;
  /// For each parameter, the name under which to ask for it, or an empty one if there is no one number to ask for.
  std::vector<std::string> prompts;

  /// A number among the parameters that nothing gives a value.
  struct Unset {
    std::size_t place = 0;
    DeclaredScalar scalar;
  };
  std::vector<Unset> unset;
  std::vector<BufferSize> bufferSizes;
};

/// Whether any instruction names a special register that starts so, such as "SR_CTAID".
bool reads(const sass::Kernel& kernel, std::string_view specialRegister);

/// Joins the settings, the host's launch and what the code itself demands. The error is a setting that does not fit the
/// kernel.
tl::expected<PlannedCall, Diagnostic> planCall(const Handover& handover, const MachineCode& code);

}  // namespace bankscope
