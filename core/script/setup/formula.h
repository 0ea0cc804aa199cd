#pragma once

#include "script/setup/parsed.h"
#include "trace/data.h"

namespace bankscope::script {

struct CompiledFormula {
  /// It refers to nothing of the script, so the reader of machine code can use it too.
  Formula formula;
  bool isReal = false;
  bool isRandom = false;
  bool isZero = false;
};

/// Makes a function of the expression in a `data` setting, in which `i` is an element's index. `constantOf` evaluates
/// the parts that do not depend on `i`. Throws `Fatal` for what a formula cannot hold.
CompiledFormula compileFormula(const Parsed& parsed, const Expr& expr, std::uint64_t seed,
                               const std::function<Value(const Expr&)>& constantOf);

}  // namespace bankscope::script
