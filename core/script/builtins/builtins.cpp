#include "script/builtins/builtins.h"

namespace bankscope::script {

Builtin builtinNamed(std::string_view name) {
  for (const auto family : {collectiveNamed, memoryFunctionNamed, integerIntrinsicNamed, mathFunctionNamed}) {
    if (const Builtin found = family(name); found.run != nullptr) return found;
  }
  return {};
}

}  // namespace bankscope::script
