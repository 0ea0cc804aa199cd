#include "script/builtins/builtins.h"

namespace bankscope::script {

Builtin builtinNamed(std::string_view name) {
  for (const auto family :
       {barrierNamed, collectiveNamed, integerIntrinsicNamed, mathFunctionNamed, memoryFunctionNamed, utilityNamed}) {
    if (const Builtin found = family(name); found.run != nullptr) return found;
  }
  return {};
}

}  // namespace bankscope::script
