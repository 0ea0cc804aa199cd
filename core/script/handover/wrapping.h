#pragma once

#include "script/handover.h"
#include "script/handover/text_editor.h"
#include "script/setup/form.h"

namespace bankscope::script {

/// Edits a fragment or an index expression into a source file with one kernel, and returns that kernel. Its parameters
/// are the names that the script does not declare. It adds to `input.prelude`, and sets `input.access`.
DeclaredKernel wrapInKernel(const Parsed& parsed, const ScriptForm& form, const Settings& settings, TextEditor& editor,
                            CompilerInput& input);

}  // namespace bankscope::script
