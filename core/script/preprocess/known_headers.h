#pragma once

#include <string_view>

// What can be said of a header from its name alone. Each function takes the name without its quotes or brackets.

namespace bankscope::script {

/// Whether the header comes with the host compiler or the CUDA Toolkit, so that nvcc always finds it. The reader has
/// its own model of what it needs from these.
bool comesWithCompiler(std::string_view header);

/// Whether it belongs to a well-known library, such as CUTLASS or PyTorch, whose templates are beyond the source
/// reader.
bool isKnownLibrary(std::string_view header);

/// Whether the header may define this macro. One that is known defines only names with its library's prefixes, and
/// none defines the names that tell compilers and systems apart.
bool mayDefine(std::string_view header, std::string_view macro);

}  // namespace bankscope::script
