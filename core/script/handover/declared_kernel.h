#pragma once

#include "script/handover.h"
#include "script/setup/form.h"

namespace bankscope::script {

/// The value must be a known number.
GivenNumber numberOf(const Value& value);

/// Finds the kernel that the settings mean, or else the first that uses shared memory. It returns null if only the
/// compiler can tell, as when the kernel could not be parsed.
const Function* kernelMeant(const Parsed& parsed, const ScriptForm& form, const Settings& settings);

DeclaredKernel describeKernel(const Parsed& parsed, const ScriptForm& form, const Function& kernel,
                              const Settings& settings, const std::optional<HostLaunch>& launch);

}  // namespace bankscope::script
